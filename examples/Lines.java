import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class Lines {
    static int count(Path path) {
        int lines = 0;
        try (BufferedReader reader = Files.newBufferedReader(path)) {
            while (reader.readLine() != null) lines++;
        } catch (IOException error) {
            return -1;
        }
        return lines;
    }
}
