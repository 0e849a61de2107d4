package com.example.video;

import java.io.IOException;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;

class Transcoder {
    private final String preset;

    Transcoder(String preset) {
        this.preset = preset;
    }

    int run() throws IOException {
        String script = "cd /srv/video && /usr/bin/ffmpeg -y -i source.mov -preset " + preset + " web.mp4";
        CommandLine line = new CommandLine("/bin/sh").addArgument("-c").addArgument(script, false);
        return DefaultExecutor.builder().get().execute(line);
    }
}
