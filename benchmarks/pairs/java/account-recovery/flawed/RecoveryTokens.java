package com.example.accounts;

import java.time.Instant;
import java.util.HexFormat;
import java.util.Random;

public class RecoveryTokens {
    public record Ticket(long account, String token, Instant expires) {}

    private final Random source = new Random();

    public Ticket issue(long account) {
        byte[] raw = new byte[24];
        source.nextBytes(raw);
        return new Ticket(account, HexFormat.of().formatHex(raw), Instant.now().plusSeconds(900));
    }
}
