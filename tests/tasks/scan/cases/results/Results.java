import java.io.*;
import java.security.*;

class Results {
    void readBad252(FileInputStream in, byte[] to) throws IOException { in.read(to); }
    boolean readOk(FileInputStream in, byte[] to) throws IOException { return in.read(to) == to.length; }
    void verifyBad252(Signature signature, byte[] given) throws SignatureException { signature.verify(given); }
}
