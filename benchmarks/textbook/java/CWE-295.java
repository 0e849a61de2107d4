import java.io.IOException;
import javax.net.ssl.HttpsURLConnection;

abstract class Certificates {
    int checkServiceFlawed(HttpsURLConnection connection) throws IOException {
        connection.setHostnameVerifier((host, session) -> true);
        connection.setConnectTimeout(3000);
        connection.setReadTimeout(3000);
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }

    int checkServiceFixed(HttpsURLConnection connection) throws IOException {
        connection.setHostnameVerifier(HttpsURLConnection.getDefaultHostnameVerifier());
        connection.setConnectTimeout(3000);
        connection.setReadTimeout(3000);
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }
}
