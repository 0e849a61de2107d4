import java.io.*;

abstract class Indexes {
    double warmestFlawed(double[] readings) {
        double warmest = Double.NEGATIVE_INFINITY;
        for (int i = 0; i <= readings.length; i++) {
            warmest = Math.max(warmest, readings[i]);
        }
        return warmest;
    }

    double warmestFixed(double[] readings) {
        double warmest = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < readings.length; i++) {
            warmest = Math.max(warmest, readings[i]);
        }
        return warmest;
    }

    String chosenDrinkFlawed(DataInputStream in) throws IOException {
        String[] menu = {"tea", "coffee", "cocoa", "water"};
        int choice = in.readInt();
        System.out.println("Order received");
        return menu[choice];
    }

    String chosenDrinkFixed(DataInputStream in) throws IOException {
        String[] menu = {"tea", "coffee", "cocoa", "water"};
        int choice = in.readInt();
        if (choice < 0 || choice >= menu.length) {
            throw new IOException("Unknown drink");
        }
        System.out.println("Order received");
        return menu[choice];
    }
}
