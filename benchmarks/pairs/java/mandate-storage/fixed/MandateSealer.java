package com.example.debit;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

public final class MandateSealer {
    public record Sealed(byte[] iv, byte[] body) {}

    private final SecretKey key;

    public MandateSealer(SecretKey key) {
        this.key = key;
    }

    public Sealed seal(String iban) throws GeneralSecurityException {
        byte[] nonce = new byte[12];
        new SecureRandom().nextBytes(nonce);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce));
        return new Sealed(cipher.getIV(), cipher.doFinal(iban.getBytes(StandardCharsets.UTF_8)));
    }
}
