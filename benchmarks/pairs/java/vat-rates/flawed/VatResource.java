package com.example.tax;

import jakarta.ws.rs.*;
import java.math.BigDecimal;

@Path("/vat/{country}")
public class VatResource {
    @GET
    @Produces("text/plain")
    public String vat(@PathParam("country") String country, @QueryParam("net") long net) {
        BigDecimal rate = VatTable.rateFor(country);
        return rate.multiply(BigDecimal.valueOf(net)).toPlainString();
    }
}
