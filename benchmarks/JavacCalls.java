// Prints the callee that javac gives each call in the files that are listed on standard input, one on each line.
// It only attributes them: no annotation processor runs, and no class is written.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.ToolProvider;

public class JavacCalls extends TreePathScanner<Void, Void> {
    final JavacTask task;
    final Trees trees;
    final CompilationUnitTree file;
    final int[] offsets; // in bytes, of each character

    public static void main(String[] arguments) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var files = manager.getJavaFileObjectsFromStrings(new BufferedReader(new InputStreamReader(System.in)).lines().toList());
        var options = List.of("-proc:none", "-classpath", "", "-sourcepath", "", "-XDshould-stop.ifError=ATTR");
        var task = (JavacTask) compiler.getTask(null, manager, diagnostic -> {}, options, null, files);
        var parsed = task.parse();
        task.analyze();
        for (var file : parsed) new JavacCalls(task, file).scan(file, null);
    }

    JavacCalls(JavacTask task, CompilationUnitTree file) throws IOException {
        this.task = task;
        this.trees = Trees.instance(task);
        this.file = file;
        var text = file.getSourceFile().getCharContent(true);
        offsets = new int[text.length() + 1];
        for (int n = 0; n < text.length(); n++) {
            char c = text.charAt(n);
            offsets[n + 1] = offsets[n] + (c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3);
        }
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
        print(call, trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect())));
        return super.visitMethodInvocation(call, nothing);
    }

    @Override
    public Void visitNewClass(NewClassTree call, Void nothing) {
        if (call.getClassBody() == null) print(call, trees.getElement(getCurrentPath()));
        return super.visitNewClass(call, nothing);
    }

    /** The path, where the call ends, where the callee is, and its symbol. Calls that javac adds have no end. */
    void print(Tree call, Element element) {
        long end = trees.getSourcePositions().getEndPosition(file, call);
        if (end < 0) return;
        String callee = "unknown\t";
        if (element instanceof ExecutableElement method && method.asType().getKind() == TypeKind.EXECUTABLE) {
            var owner = (TypeElement) method.getEnclosingElement();
            var parameters = method.getParameters().stream()
                .map(parameter -> task.getTypes().erasure(parameter.asType()).toString())
                .collect(Collectors.joining(",", "(", ")"));
            var written = trees.getTree(method);
            var home = trees.getTree(owner) == null ? "library" : written == null || written.getBody() == null ? "bodiless" : "project";
            callee = home + "\t" + task.getElements().getBinaryName(owner) + "." + method.getSimpleName() + parameters;
        }
        System.out.println(file.getSourceFile().getName() + "\t" + offsets[(int) end] + "\t" + callee);
    }
}
