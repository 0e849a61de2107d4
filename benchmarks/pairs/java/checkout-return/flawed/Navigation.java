package com.example.checkout;

import jakarta.servlet.http.HttpServletRequest;

final class Navigation {
    static String destination(HttpServletRequest request) {
        String next = request.getParameter("next");
        if (next == null || !next.startsWith("/")) {
            return "/basket";
        }
        return next;
    }
}
