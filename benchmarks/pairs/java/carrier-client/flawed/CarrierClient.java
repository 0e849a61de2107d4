package com.example.shipping;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.client.*;

public class CarrierClient {
    private final WebClient client;

    public CarrierClient(Vertx vertx) {
        WebClientOptions options = new WebClientOptions().setSsl(true).setConnectTimeout(4000);
        options.setTrustAll(true);
        client = WebClient.create(vertx, options);
    }

    public Future<String> rates() {
        return client.get(443, "carrier.example.com", "/v2/rates").send().map(r -> r.bodyAsString());
    }
}
