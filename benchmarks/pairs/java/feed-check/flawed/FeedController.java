package com.example.podcasts;

import java.io.IOException;
import java.net.URI;
import java.net.http.*;
import org.springframework.web.bind.annotation.*;

@RestController
public class FeedController {
    private final HttpClient http = HttpClient.newHttpClient();

    @GetMapping("/feeds/check")
    public int check(@RequestParam String url) throws IOException, InterruptedException {
        return statusOf(URI.create(url.strip()));
    }

    private int statusOf(URI feed) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(feed).GET().build();
        return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }
}
