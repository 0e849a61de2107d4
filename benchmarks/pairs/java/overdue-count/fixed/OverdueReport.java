package com.example.collections;

import java.sql.*;
import javax.sql.DataSource;

public class OverdueReport {
    private final DataSource pool;

    public OverdueReport(DataSource pool) {
        this.pool = pool;
    }

    private Connection borrow() throws SQLException {
        return pool.getConnection();
    }

    public long count() throws SQLException {
        try (Connection db = borrow();
             Statement st = db.createStatement();
             ResultSet rows = st.executeQuery("SELECT count(*) FROM invoice WHERE due_on < current_date")) {
            return rows.next() ? rows.getLong(1) : 0;
        }
    }
}
