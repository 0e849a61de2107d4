package com.example.checkout;

import jakarta.servlet.http.HttpServletRequest;

final class Navigation {
    static String destination(HttpServletRequest request) {
        String next = request.getParameter("next");
        if (next == null || !next.matches("(/[a-z0-9-]+){1,6}")) {
            return "/basket";
        }
        return next;
    }
}
