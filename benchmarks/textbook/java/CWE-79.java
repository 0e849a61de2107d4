import java.io.*;
import java.util.*;
import javax.servlet.http.*;
import org.owasp.encoder.Encode;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.util.HtmlUtils;

abstract class Pages {
    void searchHeadingFlawed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String term = request.getParameter("q");
        response.setContentType("text/html;charset=UTF-8");
        PrintWriter out = response.getWriter();
        out.println("<html><body>");
        out.println("<h2>Results for " + term + "</h2>");
        out.println("</body></html>");
    }

    void searchHeadingFixed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String term = request.getParameter("q");
        response.setContentType("text/html;charset=UTF-8");
        PrintWriter out = response.getWriter();
        out.println("<html><body>");
        out.println("<h2>Results for " + Encode.forHtml(term) + "</h2>");
        out.println("</body></html>");
    }

    @GetMapping(value = "/thanks", produces = "text/html")
    @ResponseBody
    String thankDonorFlawed(@RequestParam String donor) {
        String shown = donor.isBlank() ? "friend" : donor;
        String body = "<p>Thank you, <b>" + shown + "</b>.</p>";
        return "<html><body>" + body + "</body></html>";
    }

    @GetMapping(value = "/v2/thanks", produces = "text/html")
    @ResponseBody
    String thankDonorFixed(@RequestParam String donor) {
        String shown = donor.isBlank() ? "friend" : HtmlUtils.htmlEscape(donor);
        String body = "<p>Thank you, <b>" + shown + "</b>.</p>";
        return "<html><body>" + body + "</body></html>";
    }

    void themedPageFlawed(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        String theme = req.getParameter("theme");
        if (theme == null) {
            theme = "light";
        }
        resp.setContentType("text/html");
        resp.getWriter().printf("<body class=\"%s\"><h1>Dashboard</h1></body>", theme);
    }

    void themedPageFixed(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        String theme = req.getParameter("theme");
        if (theme == null || !Set.of("light", "dark", "contrast").contains(theme)) {
            theme = "light";
        }
        resp.setContentType("text/html");
        resp.getWriter().printf("<body class=\"%s\"><h1>Dashboard</h1></body>", theme);
    }

    void basketPreviewFlawed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String[] items = request.getParameterValues("item");
        StringBuilder html = new StringBuilder("<ul>");
        if (items != null) {
            for (String item : items) {
                html.append("<li>").append(item).append("</li>");
            }
        }
        html.append("</ul>");
        response.setContentType("text/html; charset=utf-8");
        response.getWriter().write(html.toString());
    }

    void basketPreviewFixed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String[] items = request.getParameterValues("item");
        StringBuilder html = new StringBuilder("<ul>");
        if (items != null) {
            for (String item : items) {
                String text = item.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
                html.append("<li>").append(text).append("</li>");
            }
        }
        html.append("</ul>");
        response.setContentType("text/html; charset=utf-8");
        response.getWriter().write(html.toString());
    }
}
