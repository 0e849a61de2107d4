package com.example.wallet;

import jakarta.ws.rs.*;
import java.time.LocalDate;

@Path("/banner")
public class BannerResource {
    @GET
    @Produces("text/plain")
    public String banner(@QueryParam("greeting") @DefaultValue("Hello") String greeting) {
        LocalDate due = LocalDate.now().plusMonths(1).withDayOfMonth(1);
        if (greeting.length() > 40) {
            throw new BadRequestException();
        }
        return String.format(greeting + ", your next statement is due on %tF", due);
    }
}
