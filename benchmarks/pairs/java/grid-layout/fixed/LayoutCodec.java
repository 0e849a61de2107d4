package com.example.dashboard;

import java.nio.charset.StandardCharsets;
import java.util.Base64;

final class LayoutCodec {
    static String[] columns(String state) {
        byte[] raw = Base64.getUrlDecoder().decode(state);
        return new String(raw, StandardCharsets.UTF_8).split(",");
    }
}
