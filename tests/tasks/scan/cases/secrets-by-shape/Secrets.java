class Secrets {
    String password, apiKey, key, passwordLabel;

    void assignedBad798() { password = "Tr0ub4dor&3"; }
    void keyBad798() { key = "9f86d081884c7d659a2feaa0c55ad015"; }
    byte[] bytesBad798() { byte[] signingKey = "k3y-0f-the-r3alm!".getBytes(); return signingKey; }
    boolean comparedBad798(String password) { return "letmein2024".equals(password); }
    void propertyOk() { password = "db.user.password"; }
    void headerOk() { apiKey = "X-Api-Key"; }
    void placeholderOk() { apiKey = "your-key-here-123"; }
    void templateOk() { password = "${DB_PASSWORD}"; }
    void mapKeyOk() { key = "sha256"; }
    void labelOk() { passwordLabel = "Pa55word:"; }
    void fromOutsideOk() { password = System.getenv("DB_PASSWORD"); }
    void FN_plainWordBad798() { password = "swordfish"; }
}
