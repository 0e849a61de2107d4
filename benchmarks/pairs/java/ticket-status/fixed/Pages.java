package com.example.helpdesk;

import org.owasp.encoder.Encode;

final class Pages {
    static String finder(String current) {
        return "<!doctype html><form action=\"/tickets/find\">"
                + "<input name=\"ref\" value=\"" + Encode.forHtmlAttribute(current) + "\">"
                + "<button>Find</button></form>";
    }
}
