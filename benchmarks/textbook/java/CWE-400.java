import java.io.*;
import java.net.Socket;

abstract class Frames {
    byte[] readFrameFlawed(Socket client) throws IOException {
        client.setSoTimeout(10_000);
        try (DataInputStream in = new DataInputStream(client.getInputStream())) {
            int size = in.readInt();
            if (size < 0) {
                throw new IOException("Bad frame size");
            }
            byte[] frame = new byte[size];
            in.readFully(frame);
            return frame;
        }
    }

    byte[] readFrameFixed(Socket client) throws IOException {
        client.setSoTimeout(10_000);
        try (DataInputStream in = new DataInputStream(client.getInputStream())) {
            int size = in.readInt();
            if (size < 0 || size > 65_536) {
                throw new IOException("Bad frame size");
            }
            byte[] frame = new byte[size];
            in.readFully(frame);
            return frame;
        }
    }
}
