package com.example.inventory;

import org.springframework.web.bind.annotation.*;

@RestController
public class StockController {
    private final DepotGateway depots = new DepotGateway();

    @GetMapping("/stock/{item}")
    public Integer stock(@PathVariable long item, @RequestHeader("X-Depot") String depot) {
        return depots.onHand(depot, item);
    }
}
