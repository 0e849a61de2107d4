import java.security.*;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

class Crypto {
    void cipherBad327() throws Exception {
        Cipher.getInstance("DES/CBC/PKCS5Padding");
    }

    void cipherOk() throws Exception {
        Cipher.getInstance("AES/GCM/NoPadding");
    }

    void hashBad328(String password) throws Exception {
        MessageDigest.getInstance("MD5").digest(password.getBytes());
    }

    Object listedVectorBad329() {
        return new IvParameterSpec(new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
    }

    Object listedZerosBad329() {
        return new IvParameterSpec(new byte[] {0, 0, 0, 0, 0, 0, 0, 0});
    }

    void hashOk() throws Exception {
        MessageDigest.getInstance("SHA-256");
    }

    void keySizeBad326(KeyPairGenerator generator) {
        generator.initialize(1024);
    }

    void keyBad798() {
        new SecretKeySpec("0123456789abcdef".getBytes(), "AES");
    }

    void randomKeyBad338() {
        byte[] key = new byte[16];
        new Random().nextBytes(key);
        new SecretKeySpec(key, "AES");
    }

    void randomKeyOk() {
        byte[] key = new byte[16];
        new SecureRandom().nextBytes(key);
        new SecretKeySpec(key, "AES");
        new GCMParameterSpec(128, key);
    }

    void signingKeyBad798() {
        com.auth0.jwt.algorithms.Algorithm.HMAC256("keyboard cat");
    }
}
