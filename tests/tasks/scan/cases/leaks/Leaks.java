import java.io.*;
import java.sql.*;

class Leaks {
    InputStream kept;

    Reader open(String path) throws IOException { return new BufferedReader(new FileReader(path)); }
    Reader init(Reader in) { return in; }
    int peek(InputStream in) throws IOException { return in.read(); }
    void shut(Closeable it) { try { if (it != null) it.close(); } catch (IOException error) { } }

    int neverBad772(String path) throws IOException { InputStream in = new FileInputStream(path); return in.read(); }
    int withResourcesOk(String path) throws IOException { try (InputStream in = new FileInputStream(path)) { return in.read(); } }
    int wrappedOk(String path) throws IOException { try (Reader in = new BufferedReader(new FileReader(path))) { return in.read(); } }
    int openedByCalleeBad772(String path) throws IOException { return open(path).read(); }
    int lentBad772(String path) throws IOException { return peek(new FileInputStream(path)); }
    Reader handedThroughOk(String path) throws IOException { return init(new FileReader(path)); }
    void storedOk(String path) throws IOException { kept = new FileInputStream(path); }
    int inMemoryOk(byte[] bytes) throws IOException { return new ByteArrayInputStream(bytes).read(); }
    void onExceptionBad772(String path) throws IOException { Writer out = new FileWriter(path); out.write("a"); out.close(); }

    static class LogOk extends FileOutputStream { LogOk(File file) throws IOException { super(file); } }
    static class BufferOk extends BufferedInputStream { BufferOk(File file) throws IOException { super(new FileInputStream(file)); } }
    static class Worker extends Thread { java.net.Socket peer; Worker(java.net.Socket peer) { this.peer = peer; } }
    void ownedByAWorkerOk(java.net.ServerSocket server) throws IOException { new Worker(server.accept()).start(); }
    void registeredOk(java.nio.channels.Selector selector) throws IOException { java.nio.channels.SocketChannel.open().register(selector, 8); }
    ResultSet rowsOk(Connection connection) throws SQLException { return connection.createStatement().executeQuery("SELECT 1"); }

    void earlyReturnBad772(String path, boolean skip) throws IOException {
        InputStream in = new FileInputStream(path);
        if (skip) return;
        in.close();
    }

    void inFinallyOk(String path) throws IOException {
        InputStream in = null;
        try { in = new FileInputStream(path); in.read(); } finally { if (in != null) in.close(); }
    }

    void quietlyInFinallyOk(String path) {
        InputStream in = null;
        try { in = new FileInputStream(path); in.read(); } catch (IOException error) { }
        finally { try { if (in != null) in.close(); } catch (IOException error) { } }
    }

    void closedByCalleeOk(String path) throws IOException {
        InputStream in = new FileInputStream(path);
        try { in.read(); } finally { shut(in); }
    }

    void skippedByCatchBad772(String path) {
        try { InputStream in = new FileInputStream(path); in.read(); in.close(); } catch (IOException error) { }
    }

    void statementBad772(Connection shared) throws SQLException { shared.createStatement().execute("VACUUM"); }

    void closedWithConnectionOk(String url) throws SQLException {
        try (Connection own = DriverManager.getConnection(url)) { own.createStatement().execute("VACUUM"); }
    }
}
