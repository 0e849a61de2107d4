package com.example.events;

import java.nio.charset.StandardCharsets;

final class WebhookSettings {
    static final String ALGORITHM = "HmacSHA256";

    static byte[] material() {
        String value = "plum-lantern-orchard-gravel-2291-teapot";
        return value.getBytes(StandardCharsets.UTF_8);
    }
}
