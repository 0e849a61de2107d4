import static com.google.common.base.Preconditions.checkArgument;

import java.io.*;
import javax.servlet.http.HttpServletRequest;
import org.apache.commons.lang3.Validate;
import org.springframework.util.Assert;

class Assertions {
    void importedOk(HttpServletRequest request) throws IOException {
        String host = request.getParameter("host");
        checkArgument(host != null && host.matches("[a-z.]+"), "no host: %s", host);
        Runtime.getRuntime().exec("ping " + host);
    }

    void secondOk(HttpServletRequest request) {
        String name = request.getParameter("name");
        Assert.isTrue(name.length() < 80, "too long");
        Assert.isTrue(!name.contains(".."), "outside");
        new File("/srv", name).delete();
    }

    void lengthAloneBad22(HttpServletRequest request) {
        String name = request.getParameter("name");
        Validate.isTrue(name.length() < 80);
        new File("/srv", name).delete();
    }

    void caughtBad22(HttpServletRequest request) {
        String name = request.getParameter("name");
        try {
            Validate.isTrue(!name.contains(".."));
        } catch (IllegalArgumentException ignored) {
        }
        new File("/srv", name).delete();
    }

    void firstWordBad78(HttpServletRequest request) throws IOException {
        Runtime.getRuntime().exec(new String[] {request.getParameter("name"), "755"});
    }

    void splitIntoWordsBad78(HttpServletRequest request) throws IOException {
        Runtime.getRuntime().exec("chmod 755 " + request.getParameter("name"));
    }

    void chmodOk(HttpServletRequest request) throws IOException {
        Runtime.getRuntime().exec(new String[] {"chmod", "755", request.getParameter("name")});
    }
}
