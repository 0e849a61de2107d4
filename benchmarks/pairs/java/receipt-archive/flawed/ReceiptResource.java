package com.example.expenses;

import jakarta.ws.rs.*;
import java.io.IOException;

@Path("/receipts")
public class ReceiptResource {
    private final ReceiptArchive archive = new ReceiptArchive();

    @GET
    @Produces("application/pdf")
    public byte[] download(@QueryParam("file") @DefaultValue("latest.pdf") String file) throws IOException {
        return archive.load(file);
    }
}
