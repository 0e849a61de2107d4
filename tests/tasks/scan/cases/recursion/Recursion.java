class Recursion {
    Recursion parent;

    int sizeBad674() { return sizeBad674(); }
    int depthOk() { return 1 + parent.depthOk(); }
    int overloadOk(int n) { return overloadOk((long) n); }
    int overloadOk(long n) { return 0; }
    void refusingOk(int n) { if (n < 0) throw new IllegalStateException(); refusingOk(n - 1); }
    int trimmingBad674(String text) { String rest = text.trim(); return trimmingBad674(rest); }
}

class Adapter extends org.library.Parser {
    static class Context implements org.library.Context {}

    int parseOk(org.other.Session session) { return this.parseOk(new Context()); }
}
