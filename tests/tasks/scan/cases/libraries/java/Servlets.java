import jakarta.servlet.http.*;
import java.io.*;
import java.util.*;

class Servlets extends HttpServlet {
    void pageBad79(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().println("<p>" + request.getParameter("name").trim());
    }

    void consoleOk(HttpServletRequest request) {
        new PrintWriter(System.out).println(request.getParameter("name"));
    }

    void numberOk(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().println("<p>" + request.getParameter("name").length());
    }

    void cookieValueBad79(HttpServletRequest request, HttpServletResponse response) throws IOException {
        for (var cookie : request.getCookies()) response.getWriter().print(cookie.getValue());
    }

    void redirectBad601(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.sendRedirect(request.getParameter("next"));
    }

    void redirectOk(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.sendRedirect(request.getContextPath() + "/home");
    }

    void headerBad113(HttpServletRequest request, HttpServletResponse response) {
        response.addHeader("Content-Language", request.getParameter("language"));
    }

    void headerOk(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.addHeader("Content-Language", java.net.URLEncoder.encode(request.getParameter("language"), "UTF-8"));
    }

    void sessionBad501(HttpServletRequest request) {
        request.getSession().setAttribute("role", request.getParameter("role"));
    }

    void cookieBad614(HttpServletResponse response, String value) {
        response.addCookie(new Cookie("id", value));
    }

    void cookieOk(HttpServletResponse response, String value) {
        Cookie cookie = new Cookie("id", value);
        cookie.setSecure(true);
        response.addCookie(cookie);
    }
}
