import java.io.*;
import java.util.*;
import javax.servlet.http.HttpServletRequest;
import org.springframework.web.bind.annotation.*;

abstract class Commands {
    boolean accountKnownFlawed(HttpServletRequest request) throws IOException, InterruptedException {
        String account = request.getParameter("account");
        if (account == null) {
            return false;
        }
        Process process = Runtime.getRuntime().exec(new String[] {"/bin/sh", "-c", "/usr/bin/id -u " + account});
        return process.waitFor() == 0;
    }

    boolean accountKnownFixed(HttpServletRequest request) throws IOException, InterruptedException {
        String account = request.getParameter("account");
        if (account == null || !account.matches("[a-z][a-z0-9]{0,30}")) {
            return false;
        }
        Process process = Runtime.getRuntime().exec(new String[] {"/bin/sh", "-c", "/usr/bin/id -u " + account});
        return process.waitFor() == 0;
    }

    @PostMapping("/journal")
    int writeJournalFlawed(@RequestParam("note") String note) throws IOException, InterruptedException {
        String oneLine = note.replace('\n', ' ').replace('\r', ' ');
        ProcessBuilder builder = new ProcessBuilder("/bin/bash", "-c", "/usr/bin/logger -t shop " + oneLine);
        builder.inheritIO();
        return builder.start().waitFor();
    }

    @PostMapping("/v2/journal")
    int writeJournalFixed(@RequestParam("note") String note) throws IOException, InterruptedException {
        String oneLine = note.replace('\n', ' ').replace('\r', ' ');
        ProcessBuilder builder = new ProcessBuilder("/usr/bin/logger", "-t", "shop", "--", oneLine);
        builder.inheritIO();
        return builder.start().waitFor();
    }

    int runToolFlawed(BufferedReader client) throws IOException, InterruptedException {
        String tool = client.readLine();
        if (tool == null) {
            return -1;
        }
        Runtime runtime = Runtime.getRuntime();
        return runtime.exec(tool.trim()).waitFor();
    }

    int runToolFixed(BufferedReader client) throws IOException, InterruptedException {
        String tool = client.readLine();
        if (tool == null) {
            return -1;
        }
        String command;
        switch (tool.trim()) {
            case "flush":
                command = "/bin/sync";
                break;
            case "load":
                command = "/usr/bin/uptime";
                break;
            default:
                return -1;
        }
        Runtime runtime = Runtime.getRuntime();
        return runtime.exec(command).waitFor();
    }

    void printCopiesFlawed(HttpServletRequest req) throws IOException, InterruptedException {
        String copies = Objects.toString(req.getParameter("copies"), "1");
        List<String> command = new ArrayList<>();
        command.add("/bin/sh");
        command.add("-c");
        command.add("/usr/bin/lp -n " + copies + " /srv/forms/visitor.pdf");
        new ProcessBuilder(command).inheritIO().start().waitFor();
    }

    void printCopiesFixed(HttpServletRequest req) throws IOException, InterruptedException {
        int copies;
        try {
            copies = Integer.parseInt(Objects.toString(req.getParameter("copies"), "1"));
        } catch (NumberFormatException e) {
            return;
        }
        List<String> command = new ArrayList<>();
        command.add("/bin/sh");
        command.add("-c");
        command.add("/usr/bin/lp -n " + Math.max(1, Math.min(copies, 10)) + " /srv/forms/visitor.pdf");
        new ProcessBuilder(command).inheritIO().start().waitFor();
    }
}
