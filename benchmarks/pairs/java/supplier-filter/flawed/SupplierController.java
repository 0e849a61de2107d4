package com.example.purchasing;

import java.util.List;
import org.springframework.web.bind.annotation.*;

@RestController
public class SupplierController {
    public record Filter(String city, int limit) {}

    private final SupplierStore store;

    public SupplierController(SupplierStore store) {
        this.store = store;
    }

    @PostMapping("/suppliers/filter")
    public List<Long> filter(@RequestBody Filter filter) {
        return store.inCity(filter.city(), Math.max(1, Math.min(filter.limit(), 200)));
    }
}
