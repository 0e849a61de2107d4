import java.io.*;
import java.nio.file.*;

class Temporary {
    Writer fixedNameBad377(String user) throws IOException { return new FileWriter(new File(System.getProperty("java.io.tmpdir"), user)); }
    void joinedBad377(String user, byte[] data) throws IOException { Files.write(Paths.get("/tmp/" + user), data); }
    void exclusiveOk(byte[] data) throws IOException { Files.write(Paths.get("/tmp/a"), data, StandardOpenOption.CREATE_NEW); }
    File folderBad377() throws IOException { File made = File.createTempFile("job", ""); made.delete(); made.mkdir(); return made; }
    Path folderOk() throws IOException { return Files.createTempDirectory("job"); }
}
