package com.example.catalog;

import javax.xml.xpath.*;
import org.springframework.web.bind.annotation.*;
import org.w3c.dom.Document;

@RestController
public class PriceController {
    private final Document prices;

    public PriceController(Document prices) {
        this.prices = prices;
    }

    @GetMapping(value = "/price", produces = "text/plain")
    public synchronized String price(@RequestParam("sku") String sku) throws XPathExpressionException {
        XPath xpath = XPathFactory.newInstance().newXPath();
        return xpath.evaluate("/items/item[@sku='" + sku + "']/retail", prices);
    }
}
