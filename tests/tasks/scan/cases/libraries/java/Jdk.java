import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.zip.*;
import javax.naming.directory.*;
import javax.script.*;
import javax.servlet.http.HttpServletRequest;

class Jdk {
    void queryBad89(HttpServletRequest request, Connection connection) throws Exception {
        StringBuilder query = new StringBuilder("select * from users where name = '");
        query.append(request.getParameter("name")).append("'");
        connection.createStatement().executeQuery(query.toString());
    }

    void queryOk(HttpServletRequest request, Connection connection) throws Exception {
        PreparedStatement statement = connection.prepareStatement("select * from users where name = ?");
        statement.setString(1, request.getParameter("name"));
        statement.executeQuery();
    }

    void shellBad78(HttpServletRequest request) throws Exception {
        new ProcessBuilder("sh", "-c", "ping " + request.getParameter("host")).start();
    }

    void shellListBad78(HttpServletRequest request) throws Exception {
        List<String> words = new ArrayList<>();
        words.add("sh");
        words.add("-c");
        words.add("ping " + request.getParameter("host"));
        new ProcessBuilder(words).start();
    }

    void argumentOk(HttpServletRequest request) throws Exception {
        new ProcessBuilder("ping", "--", request.getParameter("host")).start();
    }

    void mapBad78(HttpServletRequest request) throws Exception {
        Map<String, String> values = new HashMap<>();
        values.put("given", request.getParameter("command"));
        Runtime.getRuntime().exec(values.get("given"));
    }

    void mapOk(HttpServletRequest request) throws Exception {
        Map<String, String> values = new HashMap<>();
        values.put("given", request.getParameter("command"));
        values.put("fixed", "date");
        Runtime.getRuntime().exec(values.get("fixed"));
    }

    void streamBad78(HttpServletRequest request) throws Exception {
        String command = Arrays.stream(request.getCookies()).map(cookie -> cookie.getValue()).findFirst().orElse("");
        Runtime.getRuntime().exec(command);
    }

    void pathBad22(HttpServletRequest request) throws Exception {
        Files.readString(Paths.get("/srv", "files", request.getParameter("name")));
    }

    void fileNameOk(HttpServletRequest request) throws Exception {
        new FileInputStream(new File("/srv", new File(request.getParameter("name")).getName())).close();
    }

    void unzipBad22(ZipInputStream zip, Path folder) throws Exception {
        Files.copy(zip, folder.resolve(zip.getNextEntry().getName()));
    }

    void unzipOk(ZipInputStream zip, Path folder) throws Exception {
        Path target = folder.resolve(zip.getNextEntry().getName()).normalize();
        if (!target.startsWith(folder)) throw new IOException("outside the folder");
        Files.copy(zip, target);
    }

    void fetchBad918(HttpServletRequest request) throws Exception {
        new URL(request.getParameter("address")).openConnection();
    }

    void fetchOk(HttpServletRequest request) throws Exception {
        new URL("https://example.org/users/" + request.getParameter("name")).openConnection();
    }

    void directoryBad90(HttpServletRequest request, InitialDirContext directory) throws Exception {
        directory.search("ou=people", "(uid=" + request.getParameter("name") + ")", new SearchControls());
    }

    void directoryOk(HttpServletRequest request, InitialDirContext directory) throws Exception {
        directory.search("ou=people", "(uid={0})", new Object[] {request.getParameter("name")}, new SearchControls());
    }

    void scriptBad94(HttpServletRequest request) throws Exception {
        new ScriptEngineManager().getEngineByName("js").eval(request.getParameter("formula"));
    }

    void classBad470(HttpServletRequest request) throws Exception {
        Class.forName(request.getParameter("plugin"));
    }

    void objectsBad502(Socket socket) throws Exception {
        new ObjectInputStream(socket.getInputStream()).readObject();
    }

    void objectsOk(Socket socket, ObjectInputFilter filter) throws Exception {
        ObjectInputStream in = new ObjectInputStream(socket.getInputStream());
        in.setObjectInputFilter(filter);
        in.readObject();
    }
}
