"""The snippets of Java."""

from poem.tasks.scan.generate.snippets import java_injection, java_misuse
from poem.tasks.scan.generate.snippets.dialect import WORDS, Dialect
from poem.tasks.scan.generate.template import read_families

_WORDS = {
    "joined_query": """<<"$query " + $x ~ "$query '" + $x + "'" ~ "$query '" + $x + "'" ~ "$query '%" + $x + "%'"
        ~ String.format("$query '%s'", $x) ~ "$query '" + $x + "' AND kind = '" + kind + "'">>""",
    "joined_command": """<<"$command " + $x ~ "$command " + $x ~ "$command " + $x + " /tmp/$word"
        ~ String.format("$command %s", $x)>>""",
    "execute": "<<executeQuery ~ executeQuery ~ executeUpdate ~ execute>>",
    "rows": "<< ~ ~ var rows_ =>>",
    "process": "<< ~ Process p_ =>>",
    "shell": '<<"sh", "-c" ~ "/bin/sh", "-c" ~ "bash", "-c" ~ "cmd.exe", "/c">>',
    "print": "<<println ~ print ~ write>>",
    "open": """<<"<p>" ~ "<h1>Hello, " ~ "<div>$word: " ~ "<li>" ~ "<a href='" ~ "<input value='" ~ "<b>">>""",
    "close": """<<"</p>" ~ "</h1>" ~ "</div>" ~ "'>" ~ "<br>">>""",
    "escape": """<<Encode.forHtml ~ StringEscapeUtils.escapeHtml4 ~ HtmlUtils.htmlEscape ~ escapeHtml ~ escape
        ~ ESAPI.encoder().encodeForHTML ~ Integer.parseInt>>""",
    "folder": "/<<var/www ~ srv/files ~ opt/app/$word ~ data/uploads>>",
    "url": '<<url_ ~ "jdbc:mysql://localhost/$word" ~ "jdbc:postgresql://db/$word">>',
    "configured": '<<System.getenv("$variable") ~ System.getProperty("$word") ~ config.get("$word") ~ vault.read()>>',
    "charset": "<< ~ StandardCharsets.UTF_8>>",
    "put": "<<put ~ setProperty>>",
    "log": "<<log.info ~ logger.warn ~ LOGGER.debug ~ System.out.println ~ System.err.println>>",
    "method": '<<trim() ~ length() ~ toUpperCase() ~ toLowerCase() ~ split(",") ~ equals("$word")>>',
    "resource": """<<InputStream r_ = new FileInputStream(path_) ~ FileInputStream r_ = new FileInputStream(path_)
        ~ BufferedReader r_ = new BufferedReader(new FileReader(path_)) ~ Reader r_ = new FileReader(path_)
        ~ InputStream r_ = Files.newInputStream(Paths.get(path_))>>""",
    "writer": """<<Writer w_ = new FileWriter(path_) ~ OutputStream w_ = new FileOutputStream(path_)
        ~ BufferedWriter w_ = new BufferedWriter(new FileWriter(path_))>>""",
}

JAVA = Dialect(
    families=read_families((java_injection, java_misuse), {}),
    text_type="<<String ~ String ~ final String>>",
    number_type="int",
    text_sources=(
        ("HttpServletRequest request_", 'request_.getParameter("$word")'),
        ("HttpServletRequest request_", 'request_.getParameter("$word")'),
        ("HttpServletRequest request_", 'request_.<<getHeader("X-$word") ~ getQueryString() ~ getPathInfo()>>'),
        ("HttpServletRequest request_", 'String $to = request_.getParameter("$word");\nreject $to == null'),
        ("Cookie cookie_", "cookie_.getValue()"),
        ("Scanner typed_", "typed_.nextLine()"),
    ),
    number_of_text="Integer.parseInt($to)",
    words=WORDS | _WORDS,
    unrelated=(
        '$log("$word");',
        '$log("$word " + $get());',
        "<<calls ~ this.$field>><<++ ~ += 2 ~ = 0>>;",
        "$use2();",
        "long start# = System.<<nanoTime ~ currentTimeMillis>>();\n$use2(start#);",
        'List<String> names# = new ArrayList<String>();\nnames#.add("$word");\n$use2(names#);',
        'if (verbose) { $log("$word"); }',
        'metrics.increment("$word");',
    ),
    signature="<< ~ public ~ private ~ protected ~ public static ~ static>> $result run($parameters)"
    + "<< ~ throws Exception ~ throws IOException ~ throws SQLException>>",
    failures={
        "void": '<<return; ~ throw new IllegalArgumentException("$word"); ~ throw new SecurityException();>>',
        "": '<<throw new IllegalArgumentException("$word"); ~ throw new IOException("$word");>>',
    },
)
