package com.example.inventory;

import java.util.Map;
import org.springframework.web.client.RestTemplate;

class DepotGateway {
    private static final Map<String, String> DEPOTS = Map.of("north", "north.example.com", "south", "south.example.com");
    private final RestTemplate rest = new RestTemplate();

    Integer onHand(String depot, long item) {
        String base = "https://" + DEPOTS.getOrDefault(depot, "central.example.com");
        return rest.getForObject(base + "/items/{id}/count", Integer.class, item);
    }
}
