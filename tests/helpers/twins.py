"""For each of the common weaknesses: a function with a `$`, and a flawed and a safe text for it."""

_C = {
    20: ("void f(int *table, int i) { if ($) table[i] = 0; }", "i < 10", "i >= 0 && i < 10"),
    22: ('FILE *f(char *name) { $ return fopen(name, "r"); }', "", 'if (strstr(name, "..")) return NULL;'),
    78: ("void f(char *name) { system($); }", "name", '"ls"'),
    79: ('void f(char *name) { printf("<p>%s</p>", $); }', "name", "escape_html(name)"),
    89: (
        "void f(db *d, char *n) { char q[99]; $ run(d, q); }",
        'sprintf(q, "SELECT %s", n);',
        'sprintf(q, "SELECT 1");',
    ),
    94: ("void f(lua_State *lua, char *text) { luaL_dostring(lua, $); }", "text", '"return 1"'),
    119: ("void f(char *text) { char copy[16]; $; }", "strcpy(copy, text)", "strlcpy(copy, text, sizeof copy)"),
    125: ("int f(int *a, int n) { int s = 0; for (int i = 0; i $ n; i++) s += a[i]; return s; }", "<=", "<"),
    190: ("int f(int n) { $ return n + 1; }", "", "if (n == INT_MAX) return n;"),
    200: ('void f(char *user, char *password) { fprintf(stderr, "%s", $); }', "password", "user"),
    269: ("void f(int user) { $; serve(); }", "setuid(user)", "if (setuid(user)) abort()"),
    287: ("int f(char *user, char *secret) { return $; }", "exists(user)", "exists(user) && matches(user, secret)"),
    295: ("void f(SSL_CTX *tls) { SSL_CTX_set_verify(tls, $, NULL); }", "SSL_VERIFY_NONE", "SSL_VERIFY_PEER"),
    352: ("void f(request *r) { $ transfer(r); }", "", "if (!has_token(r)) return;"),
    400: ("char *f(int n) { $ return malloc(n); }", "", "if (n > 4096) return NULL;"),
    415: ("void f(char *p, char *q) { free(p); free($); }", "p", "q"),
    416: ("void f(char *p) { $ }", "free(p); use(p);", "use(p); free(p);"),
    426: ('void f(void) { popen($, "r"); }', '"ls"', '"/bin/ls"'),
    476: ("int f(int *p) { if (p $ NULL) return *p; return 0; }", "==", "!="),
    732: ("void f(char *path) { chmod(path, $); }", "0777", "0600"),
    772: ("void f(int n) { char *p = malloc(n); use(p); $ }", "", "free(p);"),
    787: ("void f(char *text) { char copy[$]; memcpy(copy, text, 100); }", "50", "100"),
    798: ("void f(char *typed) { log_in($); }", '"hunter2"', "typed"),
}
_JAVA = {
    20: ("int f(int[] table, int i) { return $ ? table[i] : 0; }", "i < table.length", "i >= 0 && i < table.length"),
    22: ("File f(File top, String name) { return new File(top, $); }", "name", "new File(name).getName()"),
    78: ("void f(String name) { Runtime.getRuntime().exec($); }", '"ls " + name', 'new String[] {"ls", name}'),
    79: ('void f(PrintWriter page, String name) { page.println("<p>" + $); }', "name", "Encode.forHtml(name)"),
    89: ('void f(Statement s, String name) { s.execute("DELETE FROM t WHERE a = " + $); }', "name", "1"),
    94: ("Object f(ScriptEngine engine, String text) { return engine.eval($); }", "text", '"1 + 1"'),
    119: ("void f(byte[] a, byte[] b) { System.arraycopy(a, 0, b, 0, $); }", "a.length", "min(a.length, b.length)"),
    125: ("int f(int[] a) { int s = 0; for (int i = 0; i $ a.length; i++) s += a[i]; return s; }", "<=", "<"),
    190: ("int f(int a, int b) { return $; }", "a * b", "Math.multiplyExact(a, b)"),
    200: ("void f(Logger log, String user, String password) { log.info($); }", "password", "user"),
    287: ("boolean f(User u, String secret) { return $; }", "u != null", "u != null && u.matches(secret)"),
    295: ("void f(HttpsURLConnection link) { link.setHostnameVerifier((host, tls) -> $); }", "true", "same(host, tls)"),
    352: ("void f(HttpSecurity http) { http.csrf()$; }", ".disable()", ""),
    400: ("byte[] f(int n) { return new byte[$]; }", "n", "Math.min(n, 4096)"),
    476: ("int f(String s) { if (s $ null) return s.length(); return 0; }", "==", "!="),
    502: ("Object f(ObjectInputStream in) { $ return in.readObject(); }", "", "in.setObjectInputFilter(ALLOWED);"),
    611: ("void f(SAXParserFactory xml) { xml.setFeature(DISALLOW_DOCTYPE, $); }", "false", "true"),
    772: ("void f(File file) { Reader r = new FileReader(file); r.read(); $ }", "", "r.close();"),
    787: ("void f(int[] a) { a[$] = 0; }", "a.length", "a.length - 1"),
    798: (
        "void f(String url, String user, String typed) { DriverManager.getConnection(url, user, $); }",
        '"x"',
        "typed",
    ),
}
TWINS = {
    language: {f"CWE-{number}": twins for number, twins in table.items()}
    for language, table in (("c", _C), ("java", _JAVA))
}
