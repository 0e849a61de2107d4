package com.example.credit;

import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;

@RestController
public class InstalmentController {
    public record Plan(long monthly, long remainder) {}

    @GetMapping("/instalments")
    public ResponseEntity<Plan> plan(@RequestParam long cents, @RequestParam int months) {
        if (cents < 0 || months < 0 || months > 48) {
            return ResponseEntity.badRequest().build();
        }
        return ResponseEntity.ok(split(cents, months));
    }

    private static Plan split(long total, int parts) {
        return new Plan(total / parts, total % parts);
    }
}
