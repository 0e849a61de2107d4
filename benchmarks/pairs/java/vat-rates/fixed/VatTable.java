package com.example.tax;

import java.math.BigDecimal;

final class VatTable {
    static BigDecimal rateFor(String country) {
        switch (country) {
            case "DE": return new BigDecimal("0.19");
            case "FR": return new BigDecimal("0.20");
            default: return null;
        }
    }
}
