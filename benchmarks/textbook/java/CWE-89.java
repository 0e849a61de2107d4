import java.sql.*;
import java.util.*;
import javax.persistence.EntityManager;
import javax.servlet.http.HttpServletRequest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.*;

abstract class SqlQueries {
    JdbcTemplate jdbc;
    EntityManager entities;

    boolean memberExistsFlawed(HttpServletRequest request, Connection db) throws SQLException {
        String nickname = request.getParameter("nickname");
        String sql = "SELECT 1 FROM members WHERE nickname = '" + nickname + "'";
        try (Statement statement = db.createStatement(); ResultSet rows = statement.executeQuery(sql)) {
            return rows.next();
        }
    }

    boolean memberExistsFixed(HttpServletRequest request, Connection db) throws SQLException {
        String nickname = request.getParameter("nickname");
        try (PreparedStatement statement = db.prepareStatement("SELECT 1 FROM members WHERE nickname = ?")) {
            statement.setString(1, nickname);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    List<String> sortedTitlesFlawed(HttpServletRequest req, Connection conn) throws SQLException {
        String sort = req.getParameter("sort");
        StringBuilder sql = new StringBuilder("SELECT title FROM books");
        if (sort != null) {
            sql.append(" ORDER BY ").append(sort);
        }
        sql.append(" LIMIT 50");
        List<String> titles = new ArrayList<>();
        try (PreparedStatement ps = conn.prepareStatement(sql.toString()); ResultSet rs = ps.executeQuery()) {
            while (rs.next()) {
                titles.add(rs.getString(1));
            }
        }
        return titles;
    }

    List<String> sortedTitlesFixed(HttpServletRequest req, Connection conn) throws SQLException {
        String sort = req.getParameter("sort");
        StringBuilder sql = new StringBuilder("SELECT title FROM books");
        if (sort != null) {
            sql.append(" ORDER BY ").append(sort.equals("year") ? "published" : "title");
        }
        sql.append(" LIMIT 50");
        List<String> titles = new ArrayList<>();
        try (PreparedStatement ps = conn.prepareStatement(sql.toString()); ResultSet rs = ps.executeQuery()) {
            while (rs.next()) {
                titles.add(rs.getString(1));
            }
        }
        return titles;
    }

    @GetMapping("/shops/count")
    int shopsInTownFlawed(@RequestParam String town) {
        String sql = String.format("SELECT COUNT(*) FROM shops WHERE town = '%s'", town.trim());
        Integer count = jdbc.queryForObject(sql, Integer.class);
        return count == null ? 0 : count;
    }

    @GetMapping("/v2/shops/count")
    int shopsInTownFixed(@RequestParam String town) {
        String sql = "SELECT COUNT(*) FROM shops WHERE town = ?";
        Integer count = jdbc.queryForObject(sql, Integer.class, town.trim());
        return count == null ? 0 : count;
    }

    List<?> recipesByCuisineFlawed(String cuisine) {
        if (cuisine == null || cuisine.isEmpty()) {
            return Collections.emptyList();
        }
        return entities.createQuery("select r from Recipe r where r.cuisine = '" + cuisine + "'")
                .setMaxResults(20)
                .getResultList();
    }

    List<?> recipesByCuisineFixed(String cuisine) {
        if (cuisine == null || cuisine.isEmpty()) {
            return Collections.emptyList();
        }
        return entities.createQuery("select r from Recipe r where r.cuisine = :cuisine")
                .setParameter("cuisine", cuisine)
                .setMaxResults(20)
                .getResultList();
    }

    void removeTaskFlawed(Connection connection) throws SQLException {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("Task number: ");
        String id = keyboard.nextLine();
        try (Statement st = connection.createStatement()) {
            int removed = st.executeUpdate("DELETE FROM tasks WHERE id = " + id);
            System.out.println(removed + " removed");
        }
    }

    void removeTaskFixed(Connection connection) throws SQLException {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("Task number: ");
        if (!keyboard.hasNextInt()) {
            return;
        }
        int id = keyboard.nextInt();
        try (Statement st = connection.createStatement()) {
            int removed = st.executeUpdate("DELETE FROM tasks WHERE id = " + id);
            System.out.println(removed + " removed");
        }
    }

    void saveInterestsFlawed(HttpServletRequest request, Connection db) throws SQLException {
        String[] topics = request.getParameterValues("topic");
        if (topics == null || topics.length > 20) {
            return;
        }
        try (Statement batch = db.createStatement()) {
            for (String topic : topics) {
                batch.addBatch("INSERT INTO interests (topic) VALUES ('" + topic + "')");
            }
            batch.executeBatch();
        }
    }

    void saveInterestsFixed(HttpServletRequest request, Connection db) throws SQLException {
        String[] topics = request.getParameterValues("topic");
        if (topics == null || topics.length > 20) {
            return;
        }
        try (PreparedStatement batch = db.prepareStatement("INSERT INTO interests (topic) VALUES (?)")) {
            for (String topic : topics) {
                batch.setString(1, topic);
                batch.addBatch();
            }
            batch.executeBatch();
        }
    }
}
