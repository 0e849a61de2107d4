import java.io.*;
import java.net.Socket;
import java.util.*;
import javax.servlet.http.HttpServletRequest;

abstract class Decoding {
    String restoreDraftFlawed(HttpServletRequest request) throws IOException, ClassNotFoundException {
        String state = request.getParameter("state");
        if (state == null || state.length() > 4096) {
            return "";
        }
        byte[] raw = Base64.getDecoder().decode(state);
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(raw))) {
            return String.valueOf(in.readObject());
        }
    }

    String restoreDraftFixed(HttpServletRequest request) throws IOException {
        String state = request.getParameter("state");
        if (state == null || state.length() > 4096) {
            return "";
        }
        byte[] raw = Base64.getDecoder().decode(state);
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(raw))) {
            return in.readUTF();
        }
    }

    Date receiveDeadlineFlawed(Socket peer) throws IOException, ClassNotFoundException {
        peer.setSoTimeout(5000);
        try (ObjectInputStream objects = new ObjectInputStream(peer.getInputStream())) {
            Object received = objects.readObject();
            return received instanceof Date ? (Date) received : new Date();
        }
    }

    Date receiveDeadlineFixed(Socket peer) throws IOException, ClassNotFoundException {
        peer.setSoTimeout(5000);
        try (ObjectInputStream objects = new ObjectInputStream(peer.getInputStream())) {
            objects.setObjectInputFilter(ObjectInputFilter.Config.createFilter("maxbytes=512;java.util.Date;!*"));
            Object received = objects.readObject();
            return received instanceof Date ? (Date) received : new Date();
        }
    }
}
