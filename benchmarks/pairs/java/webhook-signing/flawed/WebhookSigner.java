package com.example.events;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

public class WebhookSigner {
    public String sign(byte[] payload) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(WebhookSettings.ALGORITHM);
        mac.init(new SecretKeySpec(WebhookSettings.material(), WebhookSettings.ALGORITHM));
        return HexFormat.of().formatHex(mac.doFinal(payload));
    }
}
