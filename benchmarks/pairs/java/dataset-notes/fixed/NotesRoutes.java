package com.example.datasets;

import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.File;

public class NotesRoutes {
    public void mount(Router router) {
        router.get("/notes").handler(this::notes);
    }

    private void notes(RoutingContext ctx) {
        String name = ctx.request().getParam("name", "README.txt");
        if (!name.matches("[A-Za-z0-9_-]{1,64}\\.txt")) {
            ctx.fail(400);
            return;
        }
        ctx.response().putHeader("Content-Type", "text/plain").sendFile(locate(name)).onFailure(e -> ctx.fail(404));
    }

    private String locate(String name) {
        return new File("/data/published/notes", name).getPath();
    }
}
