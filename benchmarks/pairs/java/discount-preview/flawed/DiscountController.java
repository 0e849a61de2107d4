package com.example.pricing;

import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/discounts")
public class DiscountController {
    public record Preview(long before, long after) {}

    @GetMapping("/preview")
    public Preview preview(@RequestParam int cents, @RequestParam String factor) {
        Double rate = new SpelExpressionParser().parseExpression(factor).getValue(Double.class);
        if (rate == null || rate < 0 || rate > 1) {
            return new Preview(cents, cents);
        }
        return new Preview(cents, Math.round(cents * rate));
    }
}
