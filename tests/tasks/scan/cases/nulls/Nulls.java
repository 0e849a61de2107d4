import java.io.File;
import java.util.*;

class Nulls {
    static final boolean VERBOSE = false;
    String name;
    Map<String, String> names;

    int length(String text) { return text.length(); }
    int lengthOrZero(String text) { return text == null ? 0 : text.length(); }
    int nameLength() { return name.length(); }
    int masked(boolean on, int[] mask) { int size = on ? 4 : 0; return on ? mask[0] : size; }
    void rename() { name = "new"; }
    void forget() { name = null; }
    void refuse(String why) { throw new IllegalArgumentException(why); }
    void insist(Object value) { if (value == null) refuse("null"); }
    static boolean isEmpty(String text) { return text == null || text.isEmpty(); }
    static String upper(String text) { return text == null ? null : text.toUpperCase(); }

    String find(List<String> all) {
        for (String one : all) if (one.startsWith("a")) return one;
        return null;
    }

    int oneSideBad476(boolean wanted) { String text = null; if (wanted) text = "a"; return text.length(); }
    int sameConditionOk(boolean wanted) { String text = null; if (wanted) text = "a"; return wanted ? text.length() : 0; }
    int constantBranchOk() { String text = "a"; if (VERBOSE) text = null; return text.length(); }
    int insideTestBad476(String text) { if (text == null) return text.length(); return 0; }
    int afterTestBad476(String text) { if (text == null) System.out.println("none"); return text.length(); }
    boolean wrongOperatorBad476(String text) { return text != null || text.isEmpty(); }
    boolean rightOperatorOk(String text) { return text != null && text.isEmpty(); }
    int testedTooLateBad476(String text) { int n = text.length(); return text == null ? 0 : n; }
    int flagOk(String text) { boolean given = text != null && !text.isEmpty(); return given ? text.length() : 0; }
    int defaultedOk(String text) { if (text == null) text = ""; return text.length(); }
    int refusedOk(String text) { if (text == null) refuse("none"); return text.length(); }
    int arrayBad476() { int[] numbers = null; return numbers.length; }
    int unboxedBad476() { Integer count = null; return count + 1; }
    int argumentBad476() { return length(null); }
    int argumentWithFlagOk(List<String> all) { return all.isEmpty() ? masked(!all.isEmpty(), null) : 0; }
    int argumentOk() { return lengthOrZero(null); }
    int fieldBad476() { name = null; return nameLength(); }
    int fieldSetByCalleeOk() { if (name == null) rename(); return name.length(); }
    int fieldClearedByCalleeBad476() { forget(); return name.length(); }
    int fieldCopiedFirstOk() { String kept = name; forget(); return kept.length(); }
    int resultBad476(List<String> all) { return find(all).length(); }
    int resultInsistedOnOk(List<String> all) { String one = find(all); insist(one); return one.length(); }
    int resultTestedByCalleeOk(List<String> all) { String one = find(all); return isEmpty(one) ? 0 : one.length(); }
    int nullOnlyForNullOk() { return upper("a").length(); }
    int propertyBad476() { return System.getProperty("port").length(); }
    int propertyWithDefaultOk() { return System.getProperty("port", "80").length(); }
    int standardPropertyOk() { return System.getProperty("os.name").length(); }
    int listingBad476(File folder) { int n = 0; for (File file : folder.listFiles()) n++; return n; }
    int knownKeyOk(String key) { return names.containsKey(key) ? names.get(key).length() : 0; }
    int FN_unknownKeyBad476(String key) { return names.get(key).length(); }

    int afterCatchBad476(File file) {
        String path = null;
        try { path = file.getCanonicalPath(); } catch (java.io.IOException error) { error.printStackTrace(); }
        return path.length();
    }
}
