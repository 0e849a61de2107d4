import jakarta.persistence.EntityManager;
import jakarta.ws.rs.*;
import jakarta.ws.rs.core.*;
import java.net.URI;
import org.hibernate.SessionFactory;

class JaxRs {
    EntityManager entities;
    SessionFactory sessions;

    @GET
    Object findBad89(@QueryParam("name") String name) {
        return entities.createQuery("from User where name = '" + name + "'").getResultList();
    }

    @GET
    Object findOk(@QueryParam("name") String name) {
        return entities.createQuery("from User where name = :name").setParameter("name", name).getResultList();
    }

    @GET
    Object sortBad89(@Context UriInfo address) {
        return sessions.getCurrentSession().createQuery("from User order by " + address.getQueryParameters().getFirst("by"));
    }

    @GET
    Response leaveBad601(@QueryParam("next") String next) {
        return Response.status(302).location(URI.create(next)).build();
    }
}
