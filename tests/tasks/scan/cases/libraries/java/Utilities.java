import com.google.common.html.HtmlEscapers;
import java.io.*;
import javax.servlet.http.*;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.fileupload.FileItem;
import org.apache.commons.io.*;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.owasp.encoder.Encode;

class Utilities {
    void deleteBad22(HttpServletRequest request) {
        FileUtils.deleteQuietly(new File("/srv", StringUtils.trim(request.getParameter("name"))));
    }

    void deleteOk(HttpServletRequest request) {
        FileUtils.deleteQuietly(new File("/srv", FilenameUtils.getName(request.getParameter("name"))));
    }

    void untarBad22(TarArchiveInputStream tar, File folder) throws IOException {
        FileUtils.copyToFile(tar, new File(folder, tar.getNextEntry().getName()));
    }

    void uploadBad22(FileItem item) throws Exception {
        item.write(new File("/srv", item.getName()));
    }

    void checkedOk(HttpServletRequest request) throws IOException {
        String host = request.getParameter("host");
        if (StringUtils.isAlphanumeric(host)) Runtime.getRuntime().exec("ping " + host);
    }

    void escapedOk(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String name = request.getParameter("name");
        response.getWriter().print(StringEscapeUtils.escapeHtml4(name));
        response.getWriter().print(HtmlEscapers.htmlEscaper().escape(name));
        response.getWriter().print(Encode.forHtmlContent(name));
    }

    void wrongEscapeBad78(HttpServletRequest request) throws IOException {
        Runtime.getRuntime().exec("ping " + Encode.forHtml(request.getParameter("host")));
    }

    void unescapedBad79(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().print(StringEscapeUtils.unescapeHtml4(Encode.forHtml(request.getParameter("name"))));
    }
}
