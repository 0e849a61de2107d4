package com.example.support;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.*;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import org.apache.commons.text.StringEscapeUtils;

@WebServlet("/help")
public class HelpServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        String topic = Objects.toString(req.getParameter("topic"), "billing").trim();
        resp.setContentType("text/html;charset=UTF-8");
        PrintWriter out = resp.getWriter();
        out.println("<!doctype html><title>Help</title>");
        out.printf("<h1>Articles about %s</h1>%n", StringEscapeUtils.escapeHtml4(topic));
        out.println("<div id=\"articles\"></div>");
    }
}
