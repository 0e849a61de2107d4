import javax.net.ssl.*;

class Trust {
    void lambdaBad295(HttpsURLConnection link) { link.setHostnameVerifier((host, session) -> true); }
    void lambdaOk(HttpsURLConnection link) { link.setHostnameVerifier((host, session) -> host.equals(session.getPeerHost())); }
    HostnameVerifier variableBad295() { HostnameVerifier any = (host, session) -> { return true; }; return any; }
}
