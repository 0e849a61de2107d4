import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.sql.*;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;

abstract class Resources {
    DataSource pool;

    Properties loadSettingsFlawed() throws IOException {
        Properties settings = new Properties();
        FileInputStream in = new FileInputStream("settings.properties");
        settings.load(in);
        settings.putIfAbsent("language", "en");
        return settings;
    }

    Properties loadSettingsFixed() throws IOException {
        Properties settings = new Properties();
        try (FileInputStream in = new FileInputStream("settings.properties")) {
            settings.load(in);
        }
        settings.putIfAbsent("language", "en");
        return settings;
    }

    int expireCartsFlawed() throws SQLException {
        Connection connection = pool.getConnection();
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate("DELETE FROM carts WHERE expires < CURRENT_TIMESTAMP");
        }
    }

    int expireCartsFixed() throws SQLException {
        Connection connection = pool.getConnection();
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate("DELETE FROM carts WHERE expires < CURRENT_TIMESTAMP");
        } finally {
            connection.close();
        }
    }

    boolean exportScoresFlawed(int[] scores) throws IOException {
        Writer out = new BufferedWriter(new FileWriter("scores.csv", StandardCharsets.UTF_8));
        for (int score : scores) {
            if (score < 0) {
                return false;
            }
            out.write(score + "\n");
        }
        out.close();
        return true;
    }

    boolean exportScoresFixed(int[] scores) throws IOException {
        Writer out = new BufferedWriter(new FileWriter("scores.csv", StandardCharsets.UTF_8));
        try {
            for (int score : scores) {
                if (score < 0) {
                    return false;
                }
                out.write(score + "\n");
            }
            return true;
        } finally {
            out.close();
        }
    }

    long countErrorsFlawed() throws IOException {
        Path log = Paths.get("logs", "service.log");
        Stream<String> lines = Files.lines(log);
        long errors = lines.filter(line -> line.contains("ERROR")).count();
        System.out.println(errors + " errors");
        return errors;
    }

    long countErrorsFixed() throws IOException {
        Path log = Paths.get("logs", "service.log");
        Stream<String> lines = Files.lines(log);
        try (lines) {
            long errors = lines.filter(line -> line.contains("ERROR")).count();
            System.out.println(errors + " errors");
            return errors;
        }
    }
}
