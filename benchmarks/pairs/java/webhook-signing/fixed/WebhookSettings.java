package com.example.events;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

final class WebhookSettings {
    static final String ALGORITHM = "HmacSHA256";

    static byte[] material() {
        String value = Objects.requireNonNull(System.getenv("WEBHOOK_SIGNING_KEY"));
        return value.getBytes(StandardCharsets.UTF_8);
    }
}
