import java.io.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import javax.servlet.http.*;
import org.owasp.encoder.Encode;

class Queries {
    private static final Set<String> COLUMNS = Set.of("name", "price");
    private Statement statement;

    void fieldBad89(HttpServletRequest request) throws SQLException {
        statement.execute("select * from t where c = '" + new Order(request.getParameter("c")).customer() + "'");
    }

    void otherFieldOk(HttpServletRequest request) throws SQLException {
        statement.execute("select * from " + new Order(request.getParameter("c")).table());
    }

    void builderBad89(HttpServletRequest request) throws SQLException {
        StringBuilder query = new StringBuilder("select * from t order by ");
        query.append(request.getParameter("c")).append(" desc");
        statement.execute(query.toString());
    }

    void sameKeyBad89(HttpServletRequest request) throws SQLException {
        Map<String, String> parts = new HashMap<>();
        parts.put("theirs", request.getParameter("c"));
        statement.execute(parts.get("theirs"));
    }

    void otherKeyOk(HttpServletRequest request) throws SQLException {
        Map<String, String> parts = new HashMap<>();
        parts.put("theirs", request.getParameter("c"));
        parts.put("ours", "select 1");
        statement.execute(parts.get("ours"));
    }

    void otherIndexOk(HttpServletRequest request) throws SQLException {
        String[] parts = {request.getParameter("c"), "select 1"};
        statement.execute(parts[1]);
    }

    void allowListOk(HttpServletRequest request) throws SQLException {
        String column = request.getParameter("c");
        if (!COLUMNS.contains(column)) throw new IllegalArgumentException();
        statement.execute("select * from t order by " + column);
    }

    void checkThatOnlyLogsBad89(HttpServletRequest request) throws SQLException {
        String column = request.getParameter("c");
        if (!COLUMNS.contains(column)) System.err.println("unknown column");
        statement.execute("select * from t order by " + column);
    }

    void sanitiserOfAnotherWeaknessBad89(HttpServletRequest request) throws SQLException {
        statement.execute("select * from t order by " + Encode.forHtml(request.getParameter("c")));
    }

    void sanitiserOk(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().println(Encode.forHtml(request.getParameter("c")));
    }

    void plainTextOk(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=utf-8");
        response.getWriter().println(request.getParameter("c"));
    }

    void pageBad79(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/html");
        response.getWriter().println(request.getParameter("c"));
    }

    void prefixBeforeNormalisingBad22(HttpServletRequest request) throws IOException {
        Path file = Paths.get("/data", request.getParameter("f"));
        if (file.startsWith("/data")) Files.delete(file);
    }

    void prefixAfterNormalisingOk(HttpServletRequest request) throws IOException {
        Path file = Paths.get("/data", request.getParameter("f")).normalize();
        if (file.startsWith("/data")) Files.delete(file);
    }
}
