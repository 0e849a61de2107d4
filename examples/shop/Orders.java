import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

class Orders {
    private final Connection database;

    Orders(Connection database) {
        this.database = database;
    }

    // Safe: the same value is bound as a parameter.
    boolean exist(String customer) throws SQLException {
        try (PreparedStatement query = database.prepareStatement("SELECT 1 FROM orders WHERE customer = ?")) {
            query.setString(1, customer);
            return query.executeQuery().next();
        }
    }

    void cancel(String customer) throws SQLException {
        String sql = "DELETE FROM orders WHERE customer = '" + customer + "'";
        try (Statement statement = database.createStatement()) {
            statement.executeUpdate(sql);
        }
    }
}
