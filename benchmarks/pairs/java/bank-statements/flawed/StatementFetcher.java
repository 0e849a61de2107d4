package com.example.treasury;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;

public class StatementFetcher {
    public byte[] latest() throws IOException {
        URI uri = URI.create("https://bank.example.com/statements/latest");
        HttpsURLConnection link = (HttpsURLConnection) uri.toURL().openConnection();
        prepare(link);
        try (InputStream in = link.getInputStream()) {
            return in.readNBytes(1 << 20);
        }
    }

    private void prepare(HttpsURLConnection link) {
        link.setConnectTimeout(5000);
        link.setReadTimeout(20000);
        link.setHostnameVerifier((host, session) -> true);
    }
}
