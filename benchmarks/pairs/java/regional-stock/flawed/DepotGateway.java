package com.example.inventory;

import org.springframework.web.client.RestTemplate;

class DepotGateway {
    private final RestTemplate rest = new RestTemplate();

    Integer onHand(String depot, long item) {
        String base = "https://" + depot;
        return rest.getForObject(base + "/items/{id}/count", Integer.class, item);
    }
}
