package com.example.warehouse;

import jakarta.ws.rs.*;
import jakarta.ws.rs.core.Response;
import java.io.IOException;

@Path("/labels")
public class ReprintResource {
    @POST
    @Path("/reprint")
    public Response reprint(@FormParam("title") @DefaultValue("label") String title)
            throws IOException, InterruptedException {
        ProcessBuilder job = new ProcessBuilder("/bin/sh", "-c", "/usr/bin/lp -t '" + title + "' /var/labels/last.pdf");
        int status = job.inheritIO().start().waitFor();
        return status == 0 ? Response.accepted().build() : Response.serverError().build();
    }
}
