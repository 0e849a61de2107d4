import java.io.*;
import javax.faces.context.ExternalContext;

class Containment {
    boolean asTextBad22(File file, File folder) throws IOException {
        String top = folder.getCanonicalPath();
        return file.getCanonicalPath().startsWith(top);
    }

    boolean withSeparatorOk(File file, File folder) throws IOException {
        return file.getCanonicalPath().startsWith(folder.getCanonicalPath() + File.separator);
    }

    boolean separatorAddedOk(File file, File folder) throws IOException {
        String top = folder.getCanonicalPath();
        if (!top.endsWith(File.separator)) top += File.separator;
        return file.getCanonicalPath().startsWith(top);
    }

    boolean asPathsOk(File file, File folder) throws IOException {
        return file.getCanonicalFile().toPath().startsWith(folder.getCanonicalPath());
    }

    InputStream facesBad22(ExternalContext context) {
        return context.getResourceAsStream("/resources" + context.getRequestPathInfo());
    }
}
