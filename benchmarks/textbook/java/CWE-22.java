import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import javax.servlet.http.*;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.multipart.MultipartFile;

abstract class StoredFiles {
    void sendBrochureFlawed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String name = Objects.toString(request.getParameter("file"), "index.pdf");
        File file = new File("/srv/brochures", name);
        response.setContentType("application/pdf");
        try (InputStream in = new FileInputStream(file)) {
            in.transferTo(response.getOutputStream());
        }
    }

    void sendBrochureFixed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String name = Objects.toString(request.getParameter("file"), "index.pdf");
        File base = new File("/srv/brochures").getCanonicalFile();
        File file = new File(base, name).getCanonicalFile();
        if (!file.getPath().startsWith(base.getPath() + File.separator)) {
            response.sendError(403);
            return;
        }
        response.setContentType("application/pdf");
        try (InputStream in = new FileInputStream(file)) {
            in.transferTo(response.getOutputStream());
        }
    }

    void createFoldersFlawed(ZipInputStream archive) throws IOException {
        Path root = Paths.get("/srv/imports");
        ZipEntry entry;
        for (int seen = 0; seen < 500 && (entry = archive.getNextEntry()) != null; seen++) {
            Path target = root.resolve(entry.getName());
            if (entry.isDirectory()) {
                Files.createDirectories(target);
            }
        }
    }

    void createFoldersFixed(ZipInputStream archive) throws IOException {
        Path root = Paths.get("/srv/imports");
        ZipEntry entry;
        for (int seen = 0; seen < 500 && (entry = archive.getNextEntry()) != null; seen++) {
            Path target = root.resolve(entry.getName()).normalize();
            if (!target.startsWith(root)) {
                throw new IOException("Bad archive entry");
            }
            if (entry.isDirectory()) {
                Files.createDirectories(target);
            }
        }
    }

    void storeAttachmentFlawed(MultipartFile upload) throws IOException {
        if (upload.isEmpty() || upload.getSize() > 1_000_000) {
            throw new IllegalArgumentException("Attachment size not accepted");
        }
        Path destination = Path.of("/var/attachments/" + upload.getOriginalFilename());
        Files.write(destination, upload.getBytes());
    }

    void storeAttachmentFixed(MultipartFile upload) throws IOException {
        if (upload.isEmpty() || upload.getSize() > 1_000_000) {
            throw new IllegalArgumentException("Attachment size not accepted");
        }
        Path destination = Path.of("/var/attachments/" + UUID.randomUUID() + ".bin");
        Files.write(destination, upload.getBytes());
    }

    @DeleteMapping("/previews")
    boolean dropPreviewFlawed(@RequestParam String key) {
        File preview = new File("/var/cache/previews/" + key);
        if (!preview.isFile()) {
            return false;
        }
        return preview.delete();
    }

    @DeleteMapping("/v2/previews")
    boolean dropPreviewFixed(@RequestParam String key) {
        if (!key.matches("[0-9a-f]{32}")) {
            return false;
        }
        File preview = new File("/var/cache/previews/" + key);
        return preview.delete();
    }
}
