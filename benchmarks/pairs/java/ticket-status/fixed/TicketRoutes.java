package com.example.helpdesk;

import io.vertx.ext.web.Router;

public class TicketRoutes {
    public void mount(Router router) {
        router.get("/tickets/find").handler(ctx -> {
            String reference = ctx.request().getParam("ref", "");
            ctx.response()
                    .putHeader("Content-Type", "text/html; charset=utf-8")
                    .end(Pages.finder(reference));
        });
    }
}
