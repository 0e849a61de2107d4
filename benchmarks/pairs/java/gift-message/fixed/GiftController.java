package com.example.shop;

import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.util.HtmlUtils;

@RestController
public class GiftController {
    @GetMapping(value = "/gift/preview", produces = MediaType.TEXT_HTML_VALUE)
    public String preview(@RequestParam String to, @RequestParam String message) {
        return "<!doctype html><body>" + card(to, message) + "</body>";
    }

    private String card(String recipient, String note) {
        StringBuilder html = new StringBuilder("<section class=\"card\">");
        html.append("<h2>").append(HtmlUtils.htmlEscape(recipient)).append("</h2>");
        for (String line : note.split("\n")) {
            html.append("<p>").append(HtmlUtils.htmlEscape(line)).append("</p>");
        }
        return html.append("</section>").toString();
    }
}
