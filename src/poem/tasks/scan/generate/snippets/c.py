"""The snippets of C."""

from poem.tasks.scan.generate.snippets import c_bounds, c_injection, c_pointers
from poem.tasks.scan.generate.snippets.dialect import WORDS, Dialect
from poem.tasks.scan.generate.template import read_families

_FRAGMENTS = {
    "show": r'<<puts(b_) ~ printf("%s\n", b_) ~ printf("$word %s\n", b_) ~ $use(b_) ~ $use(b_, strlen(b_))>>;',
    "index": "+ reject <<$k < 0 || $k >= $cap ~ (unsigned)$k >= $cap>>\n- reject << ~ ~ $k < 0 ~ $k >= $cap>>",
    "allocate": "$record *p_ = <<malloc(sizeof($record)) ~ calloc(1, sizeof *p_) ~ malloc($cap)>>;\nreject $absent",
    "shell": """<<system(b_); ~ reject system(b_) != 0 ~ int status_ = system(b_);\n$use(status_);
        ~ FILE *f_ = popen(b_, "r");\nreject !f_\n$use(f_);\npclose(f_);>>""",
}
_WORDS = {
    "size": "<<sizeof(b_) ~ sizeof(b_) ~ sizeof b_ ~ $cap>>",
    "format": r'<<"%s" ~ "$word: %s" ~ "Hello, %s!" ~ "%s.txt" ~ "/tmp/%s" ~ "[%s]\n" ~ "$word=%s">>',
    "scan": "<<scanf( ~ scanf( ~ fscanf(stdin, ~ sscanf($x,>>",
    "stop": r"<< ~ != '\0' ~ != ' '>>",
    "byte": "<<char ~ unsigned char ~ uint8_t>>",
    "number": "<<int ~ int ~ long ~ unsigned ~ double>>",
    "chars": "<< ~ ~ (char *)>>",
    "record": "<<struct node ~ struct item ~ struct session ~ entry_t ~ Record ~ struct buffer>>",
    "free": "<<free ~ free ~ free ~ free ~ free ~ free ~ kfree ~ g_free ~ xfree>>",
    "touch": r'<<p_->$field = 1 ~ printf("%d\n", p_->$field) ~ $use(p_->$field) ~ $use(p_) ~ memset(p_, 0, 4)>>',
    "failed": "<<$get() < 0 ~ !$get() ~ $get() != 0 ~ errno ~ $get(1) == -1>>",
    "absent": "<<!p_ ~ p_ == NULL>>",
    "present": "<<p_ ~ p_ != NULL>>",
}

C = Dialect(
    families=read_families((c_bounds, c_pointers, c_injection), _FRAGMENTS),
    text_type="<<char * ~ const char * ~ const char *>>",
    number_type="int",
    text_sources=(
        ("int argc_, char **argv_", "argv_[<<1 ~ 1 ~ 2>>]"),
        ("int argc_, char *argv_[]", "argv_[1]"),
        ("", 'const char *$to = getenv("$variable");\nreject <<!$to ~ $to == NULL>>'),
        ("", "char $to[8192];\nreject !fgets($to, sizeof($to), stdin)"),
        ("int socket_", "char $to[8192] = {0};\nreject recv(socket_, $to, sizeof($to) - 1, 0) <= 0"),
    ),
    number_of_text="<<atoi($to) ~ atoi($to) ~ strtol($to, NULL, 10)>>",
    words=WORDS | _WORDS,
    unrelated=(
        r'printf("$word\n");',
        r'fprintf(stderr, "$word %d\n", $get());',
        "<<calls ~ counter ~ stats.$field>><<++ ~ += 2 ~ = 0>>;",
        "$use2();",
        "time_t now# = time(NULL);\n$use2(now#);",
        "int level# = $get();\nif (level# > <<0 ~ 3 ~ 10>>) $use2(level#);",
        'if (verbose) puts("$word");',
        "for (int j# = 0; j# < <<3 ~ 4 ~ 16>>; j#++) $use2(j#);",
        'char note#[32];\nsnprintf(note#, sizeof(note#), "%d", $get());\nputs(note#);',
    ),
    signature="<< ~ static>> $result run($parameters)",
    failures={"void": "return;", "int": "return <<-1 ~ -1 ~ 0 ~ 1>>;", "": "return NULL;"},
)
