package com.example.lab;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

public class FrameReader {
    public byte[] next(ServerSocket listener) throws IOException {
        try (Socket peer = listener.accept();
             DataInputStream in = new DataInputStream(peer.getInputStream())) {
            peer.setSoTimeout(5000);
            int length = in.readInt();
            if (length < 0 || length > 65_536) {
                throw new IOException("bad frame");
            }
            byte[] frame = new byte[length];
            in.readFully(frame);
            return frame;
        }
    }
}
