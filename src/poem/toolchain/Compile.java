import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/**
 * Compiles one source text per request, in memory, so that javac starts only once.
 *
 * <p>A request is the number of source folders, those folders, javac's options and the source, with a NUL between
 * each two. A reply is "+" and each class file after its 4-byte length, or "-" and the errors. Each follows its own
 * 8-byte length.
 */
class Compile {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final List<String> OPTIONS = List.of("-proc:none", "-implicit:none", "-g:lines", "-nowarn");
    private static StandardJavaFileManager files;
    private static List<String> currentPaths;

    public static void main(String[] unused) throws IOException {
        var in = new DataInputStream(System.in);
        var out = new DataOutputStream(System.out);
        while (true) {
            byte[] reply = answer(new String(in.readNBytes((int) in.readLong()), StandardCharsets.UTF_8));
            out.writeLong(reply.length);
            out.write(reply);
            out.flush();
        }
    }

    private static byte[] answer(String request) throws IOException {
        List<String> parts = List.of(request.split("\0", -1));
        int firstOption = 1 + Integer.parseInt(parts.get(0));
        usePaths(parts.subList(0, parts.size() - 1), parts.subList(1, firstOption));
        var options = new ArrayList<>(OPTIONS);
        options.addAll(parts.subList(firstOption, parts.size() - 1));
        var output = new InMemory();
        var problems = new DiagnosticCollector<JavaFileObject>();
        var source = new Text(parts.get(parts.size() - 1));
        boolean compiled = JAVAC.getTask(new StringWriter(), output, problems, options, null, List.of(source)).call();

        var bytes = new ByteArrayOutputStream();
        var reply = new DataOutputStream(bytes);
        reply.write(compiled ? '+' : '-');
        if (compiled) {
            for (var file : output.classes) {
                reply.writeInt(file.size());
                file.writeTo(reply);
            }
        }
        for (var problem : problems.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                var file = problem.getSource();
                String place = file == null || file == source ? "<stdin>" : new File(file.getName()).getName();
                String message = problem.getMessage(Locale.ROOT).replaceAll("\\s+", " ");
                String line = place + ":" + problem.getLineNumber() + ": error: " + message + "\n";
                reply.write(line.getBytes(StandardCharsets.UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private static void usePaths(List<String> paths, List<String> folders) throws IOException {
        if (!paths.equals(currentPaths)) {
            if (files != null) files.close();
            currentPaths = paths;
            files = JAVAC.getStandardFileManager(problem -> {}, Locale.ROOT, StandardCharsets.UTF_8);
            files.setLocation(StandardLocation.CLASS_PATH, List.of());
            // As -sourcepath, a folder's name would be split at a colon.
            if (!folders.isEmpty()) {
                var roots = folders.stream().map(File::new).toArray(File[]::new);
                files.setLocation(StandardLocation.SOURCE_PATH, List.of(roots));
            }
            // Or javac would start any plugin that it finds on the class path.
            files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
        }
    }

    private static class Text extends SimpleJavaFileObject {
        private final String text;

        Text(String text) {
            super(URI.create("text:///Source.java"), Kind.SOURCE);
            this.text = text;
        }

        @Override public CharSequence getCharContent(boolean ignoreErrors) { return text; }

        @Override public boolean isNameCompatible(String name, Kind kind) { return !name.endsWith("-info"); }
    }

    private static class InMemory extends ForwardingJavaFileManager<StandardJavaFileManager> {
        final List<ByteArrayOutputStream> classes = new ArrayList<>();

        InMemory() { super(files); }

        /** Without its module, a file is compiled alone, and sees all that the paths offer. */
        @Override
        public JavaFileObject getJavaFileForInput(Location place, String name, JavaFileObject.Kind kind)
                throws IOException {
            boolean own = place == StandardLocation.SOURCE_PATH || place == StandardLocation.CLASS_PATH;
            return own && name.equals("module-info") ? null : super.getJavaFileForInput(place, name, kind);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
            var bytes = new ByteArrayOutputStream();
            classes.add(bytes);
            return new SimpleJavaFileObject(URI.create("text:///Output.class"), kind) {
                @Override public OutputStream openOutputStream() { return bytes; }
            };
        }
    }
}
