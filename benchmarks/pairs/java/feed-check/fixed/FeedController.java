package com.example.podcasts;

import java.io.IOException;
import java.net.URI;
import java.net.http.*;
import java.util.Set;
import org.springframework.web.bind.annotation.*;

@RestController
public class FeedController {
    private static final Set<String> HOSTS = Set.of("feeds.example.com", "audio.example.org");
    private final HttpClient http = HttpClient.newHttpClient();

    @GetMapping("/feeds/check")
    public int check(@RequestParam String url) throws IOException, InterruptedException {
        return statusOf(URI.create(url.strip()));
    }

    private int statusOf(URI feed) throws IOException, InterruptedException {
        if (!"https".equals(feed.getScheme()) || feed.getHost() == null
                || !HOSTS.contains(feed.getHost()) || feed.getPort() != -1) {
            throw new IllegalArgumentException("unsupported feed");
        }
        HttpRequest request = HttpRequest.newBuilder(feed).GET().build();
        return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }
}
