package com.example.dashboard;

import java.util.Base64;
import org.apache.commons.lang3.SerializationUtils;

final class LayoutCodec {
    static String[] columns(String state) {
        byte[] raw = Base64.getUrlDecoder().decode(state);
        return SerializationUtils.deserialize(raw);
    }
}
