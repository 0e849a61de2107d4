class Recursion {
    Recursion parent;

    int sizeBad674() { return sizeBad674(); }
    int depthOk() { return 1 + parent.depthOk(); }
    int overloadOk(int n) { return overloadOk((long) n); }
    int overloadOk(long n) { return 0; }
    void refusingOk(int n) { if (n < 0) throw new IllegalStateException(); refusingOk(n - 1); }
}
