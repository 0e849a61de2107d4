package com.example.logistics;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.ws.rs.*;
import java.util.List;

@Path("/shipments")
public class ShipmentResource {
    @PersistenceContext
    EntityManager em;

    @GET
    @Produces("application/json")
    public List<?> list(@QueryParam("sort") @DefaultValue("eta") String sort) {
        return em.createNativeQuery("SELECT id, eta FROM shipment" + ordering(sort))
                .setMaxResults(100)
                .getResultList();
    }

    private static String ordering(String field) {
        return " ORDER BY " + field + ", id";
    }
}
