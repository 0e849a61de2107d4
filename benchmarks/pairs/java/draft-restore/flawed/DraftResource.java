package com.example.quotes;

import jakarta.ws.rs.*;
import java.io.*;

@Path("/drafts")
public class DraftResource {
    public record Draft(String customer, int lines) implements Serializable {}

    @POST
    @Produces("text/plain")
    public int restore(InputStream body) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(body))) {
            Draft draft = (Draft) in.readObject();
            return draft == null ? 0 : draft.lines();
        }
    }
}
