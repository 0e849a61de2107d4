import java.nio.charset.StandardCharsets;
import java.security.*;
import java.sql.*;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

abstract class Credentials {
    abstract byte[] loadKey(String alias);

    abstract boolean matchesStoredHash(String user, String password);

    Connection openPayrollFlawed(String url) throws SQLException {
        String user = "payroll";
        String password = "Quince!harbour42";
        DriverManager.setLoginTimeout(10);
        return DriverManager.getConnection(url, user, password);
    }

    Connection openPayrollFixed(String url) throws SQLException {
        String user = System.getenv("PAYROLL_USER");
        String password = System.getenv("PAYROLL_PASSWORD");
        if (user == null || password == null) {
            throw new IllegalStateException("Database login is not configured");
        }
        DriverManager.setLoginTimeout(10);
        return DriverManager.getConnection(url, user, password);
    }

    byte[] signReceiptFlawed(String receipt) throws GeneralSecurityException {
        byte[] key = "otter-lantern-5521-gravel-mint-x".getBytes(StandardCharsets.UTF_8);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(receipt.getBytes(StandardCharsets.UTF_8));
    }

    byte[] signReceiptFixed(String receipt) throws GeneralSecurityException {
        byte[] key = loadKey("receipts");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(receipt.getBytes(StandardCharsets.UTF_8));
    }

    boolean signInFlawed(String user, String password) {
        if (user == null || password == null) {
            return false;
        }
        if (user.equals("support") && password.equals("letMeFixIt#8")) {
            return true;
        }
        return matchesStoredHash(user, password);
    }

    boolean signInFixed(String user, String password) {
        if (user == null || password == null) {
            return false;
        }
        return matchesStoredHash(user, password);
    }
}
