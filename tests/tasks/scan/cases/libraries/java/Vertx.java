import io.vertx.ext.web.*;

class Vertx {
    void routes(Router router) {
        router.get("/file").handler(context -> sendBad22(context, context.request().getParam("name")));
    }

    void sendBad22(RoutingContext context, String name) {
        context.response().sendFile("files/" + name);
    }

    void pageBad79(RoutingContext context) {
        context.response().putHeader("content-type", "text/html").end("Hello " + context.pathParam("name"));
    }

    void textOk(RoutingContext context) {
        context.response().putHeader("content-type", "text/plain").end("Hello " + context.pathParam("name"));
    }
}
