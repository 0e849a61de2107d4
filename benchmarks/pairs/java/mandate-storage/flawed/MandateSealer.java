package com.example.debit;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;

public final class MandateSealer {
    public record Sealed(byte[] iv, byte[] body) {}

    private final SecretKey key;

    public MandateSealer(SecretKey key) {
        this.key = key;
    }

    public Sealed seal(String iban) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES");
        cipher.init(Cipher.ENCRYPT_MODE, key);
        return new Sealed(cipher.getIV(), cipher.doFinal(iban.getBytes(StandardCharsets.UTF_8)));
    }
}
