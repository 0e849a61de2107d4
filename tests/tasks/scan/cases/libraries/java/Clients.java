import javax.servlet.http.HttpServletRequest;
import okhttp3.Request;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.utils.URIBuilder;
import org.apache.http.conn.ssl.NoopHostnameVerifier;
import org.apache.http.impl.client.HttpClients;

class Clients {
    void apacheBad918(HttpServletRequest request) {
        new HttpGet(request.getParameter("address"));
    }

    void apacheOk(HttpServletRequest request) throws Exception {
        new HttpGet(new URIBuilder("https://example.org").addParameter("q", request.getParameter("q")).build());
    }

    void okhttpBad918(HttpServletRequest request) {
        new Request.Builder().header("Accept", "*/*").url(request.getParameter("address")).build();
    }

    void hostsBad295() {
        HttpClients.custom().setSSLHostnameVerifier(NoopHostnameVerifier.INSTANCE).build();
    }
}
