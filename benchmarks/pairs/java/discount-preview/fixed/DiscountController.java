package com.example.pricing;

import java.math.BigDecimal;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/discounts")
public class DiscountController {
    public record Preview(long before, long after) {}

    @GetMapping("/preview")
    public Preview preview(@RequestParam int cents, @RequestParam BigDecimal factor) {
        double rate = factor.doubleValue();
        if (rate < 0 || rate > 1) {
            return new Preview(cents, cents);
        }
        return new Preview(cents, Math.round(cents * rate));
    }
}
