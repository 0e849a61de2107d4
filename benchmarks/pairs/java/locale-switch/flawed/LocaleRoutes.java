package com.example.portal;

import io.vertx.ext.web.Router;

public final class LocaleRoutes {
    public void mount(Router router) {
        router.get("/locale/reset").handler(ctx -> {
            String back = ctx.request().getParam("back", "/");
            ctx.session().remove("locale");
            ctx.redirect(back);
        });
    }

    public void mountStatus(Router router) {
        router.get("/locale/default").handler(ctx -> ctx.response().end("en-GB"));
    }
}
