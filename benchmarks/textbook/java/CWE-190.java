import java.io.*;

abstract class Arithmetic {
    long rentalEndsFlawed(DataInputStream order) throws IOException {
        int days = order.readInt();
        if (days < 1 || days > 365) {
            throw new IOException("Rental period not offered");
        }
        long millis = days * 24 * 60 * 60 * 1000;
        return System.currentTimeMillis() + millis;
    }

    long rentalEndsFixed(DataInputStream order) throws IOException {
        int days = order.readInt();
        if (days < 1 || days > 365) {
            throw new IOException("Rental period not offered");
        }
        long millis = days * 24L * 60 * 60 * 1000;
        return System.currentTimeMillis() + millis;
    }
}
