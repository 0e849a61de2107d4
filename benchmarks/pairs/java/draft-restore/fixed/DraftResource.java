package com.example.quotes;

import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.ws.rs.*;
import java.io.*;

@Path("/drafts")
public class DraftResource {
    public record Draft(String customer, int lines) implements Serializable {}

    @POST
    @Produces("text/plain")
    public int restore(InputStream body) throws IOException {
        try (InputStream in = new BufferedInputStream(body)) {
            Draft draft = new ObjectMapper().readValue(in, Draft.class);
            return draft == null ? 0 : draft.lines();
        }
    }
}
