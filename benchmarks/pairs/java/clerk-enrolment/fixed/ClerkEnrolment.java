package com.example.backoffice;

import java.sql.*;
import org.springframework.security.crypto.bcrypt.BCrypt;

public class ClerkEnrolment {
    public void enrol(Connection db, String login, String password) throws SQLException {
        if (password.length() < 12) {
            throw new IllegalArgumentException("password too short");
        }
        String stored = BCrypt.hashpw(password, BCrypt.gensalt(12));
        try (PreparedStatement st = db.prepareStatement("INSERT INTO clerk (login, verifier) VALUES (?, ?)")) {
            st.setString(1, login);
            st.setString(2, stored);
            st.executeUpdate();
        }
    }
}
