package com.example.checkout;

import jakarta.servlet.http.HttpServletRequest;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
public class CheckoutController {
    @GetMapping("/checkout/cancel")
    public String cancel(HttpServletRequest request) {
        return "redirect:" + Navigation.destination(request);
    }
}
