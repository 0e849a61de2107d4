package com.example.portal;

import io.vertx.ext.web.Router;
import java.util.Set;

public final class LocaleRoutes {
    private static final Set<String> PAGES = Set.of("/", "/account", "/orders");

    public void mount(Router router) {
        router.get("/locale/reset").handler(ctx -> {
            String back = ctx.request().getParam("back", "/");
            if (!PAGES.contains(back)) {
                back = "/";
            }
            ctx.session().remove("locale");
            ctx.redirect(back);
        });
    }

    public void mountStatus(Router router) {
        router.get("/locale/default").handler(ctx -> ctx.response().end("en-GB"));
    }
}
