import java.io.*;
import java.util.*;

abstract class Lookups {
    int dialCodeFlawed(String country) {
        Map<String, Integer> codes = new HashMap<>();
        codes.put("FR", 33);
        codes.put("JP", 81);
        Integer code = codes.get(country);
        return code.intValue();
    }

    int dialCodeFixed(String country) {
        Map<String, Integer> codes = new HashMap<>();
        codes.put("FR", 33);
        codes.put("JP", 81);
        Integer code = codes.getOrDefault(country, -1);
        return code.intValue();
    }

    String firstHeadingFlawed(List<String> lines) {
        String heading = null;
        for (String line : lines) {
            if (line.startsWith("# ")) {
                heading = line.substring(2);
                break;
            }
        }
        return heading.trim();
    }

    String firstHeadingFixed(List<String> lines) {
        String heading = null;
        for (String line : lines) {
            if (line.startsWith("# ")) {
                heading = line.substring(2);
                break;
            }
        }
        return heading == null ? "Untitled" : heading.trim();
    }

    String initialOfFlawed(String name) {
        if (name == null && name.isEmpty()) {
            return "?";
        }
        return name.codePoints().limit(1).mapToObj(Character::toString).findFirst().orElse("?");
    }

    String initialOfFixed(String name) {
        if (name == null || name.isEmpty()) {
            return "?";
        }
        return name.codePoints().limit(1).mapToObj(Character::toString).findFirst().orElse("?");
    }

    boolean confirmFlawed(BufferedReader console) throws IOException {
        System.out.print("Continue? ");
        String answer = console.readLine();
        boolean agreed = answer.equalsIgnoreCase("yes");
        System.out.println(agreed ? "Continuing" : "Stopped");
        return agreed;
    }

    boolean confirmFixed(BufferedReader console) throws IOException {
        System.out.print("Continue? ");
        String answer = console.readLine();
        boolean agreed = "yes".equalsIgnoreCase(answer);
        System.out.println(agreed ? "Continuing" : "Stopped");
        return agreed;
    }
}
