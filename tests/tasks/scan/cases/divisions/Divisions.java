class Divisions {
    int share(int total, int parts) { return total / parts; }
    int safeShare(int total, int parts) { return parts > 0 ? total / parts : 0; }
    int none() { return 0; }

    int literalBad369(int total) { return total % 0; }
    int variableBad369(int total) { int parts = 0; return total / parts; }
    int oneSideBad369(int total, boolean split) { int parts = 0; if (split) parts = 2; return total / parts; }
    int testedBad369(int total, int parts) { if (parts == 0) System.out.println("none"); return total / parts; }
    int testedOk(int total, int parts) { if (parts == 0) return 0; return total / parts; }
    int argumentBad369() { return share(1, 0); }
    int argumentOk() { return safeShare(1, 0); }
    int resultBad369() { return 1 / none(); }
    double infinityOk() { return 1.0 / 0.0; }
    int FN_emptyArrayBad369(int[] all) { int n = 0; for (int one : all) n++; return 100 / n; }
}
