package com.example.people;

import jakarta.inject.Inject;
import jakarta.ws.rs.*;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.directory.*;

@Path("/colleagues")
public class ColleagueResource {
    private static final String BASE = "ou=staff,dc=example,dc=com";

    @Inject
    DirContext directory;

    @GET
    @Produces("text/plain")
    public String find(@QueryParam("mail") @DefaultValue("") String mail) throws NamingException {
        SearchControls controls = new SearchControls();
        controls.setCountLimit(1);
        NamingEnumeration<SearchResult> hits = directory.search(BASE, "(&(objectClass=person)(mail=" + mail + "))", controls);
        try {
            return hits.hasMore() ? hits.next().getName() : "";
        } finally {
            hits.close();
        }
    }
}
