package com.example.helpdesk;

final class Pages {
    static String finder(String current) {
        return "<!doctype html><form action=\"/tickets/find\">"
                + "<input name=\"ref\" value=\"" + current + "\">"
                + "<button>Find</button></form>";
    }
}
