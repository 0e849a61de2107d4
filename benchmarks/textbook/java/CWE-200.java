import java.io.IOException;
import java.sql.SQLException;
import java.util.logging.*;
import javax.servlet.http.*;

abstract class Disclosure {
    Logger log;

    abstract void rebuildCatalogue() throws SQLException;

    void refreshFlawed(HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        try {
            rebuildCatalogue();
            response.getWriter().println("Done");
        } catch (SQLException e) {
            response.setStatus(500);
            e.printStackTrace(response.getWriter());
        }
    }

    void refreshFixed(HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        try {
            rebuildCatalogue();
            response.getWriter().println("Done");
        } catch (SQLException e) {
            response.setStatus(500);
            log.log(Level.SEVERE, "Catalogue rebuild failed", e);
            response.getWriter().println("Please try again later");
        }
    }

    void healthPageFlawed(HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        response.setHeader("Cache-Control", "no-store");
        response.getWriter().println("status: up");
        response.getWriter().println("environment: " + System.getenv());
    }

    void healthPageFixed(HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        response.setHeader("Cache-Control", "no-store");
        response.getWriter().println("status: up");
    }
}
