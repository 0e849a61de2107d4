"""Pointers in C that are freed, null or lost."""

from string import Template

_USES_AFTER_FREE = r"""
= use-then-free()
@allocate
$use(p_);
- $free(p_);
* $touch;
+ $free(p_);
= freed-result($record *p_) -> int
+ int kept_ = p_->$field;
$free(p_);
! give p_->$field
+ give kept_
= list($record *head_)
<<! for ($record *p_ = head_; p_<< ~ != NULL>>; p_ = p_->next) {
+ for ($record *p_ = head_, *next_; p_<< ~ != NULL>>; p_ = next_) {
+ next_ = p_->next;
<< ~ free(p_->name);>>
$free(p_);
} ~ $record *p_ = head_;
while (p_<< ~ != NULL>>) {
+ $record *next_ = p_->next;
<< ~ free(p_->name);>>
$free(p_);
! p_ = p_->next;
+ p_ = next_;
}>>
= error-path()
@allocate
if ($failed) {
$free(p_);
+ $exit
- << ~ fprintf(stderr, "$word\n");>>
}
* $touch;
$use2(p_);
= message-after-free()
char *p_ = strdup($x);
reject <<!p_ ~ p_ == NULL>>
if ($failed) {
- free(p_);
* <<fprintf(stderr, "$word %s\n", p_) ~ printf("%s\n", p_) ~ syslog(LOG_ERR, "%s", p_)>>;
+ free(p_);
$exit
}
$use(p_);
free(p_);
= parts($record *p_)
- $free(p_);
* <<free(p_->name) ~ close(p_->fd) ~ fclose(p_->file) ~ p_->$field = 0>>;
+ $free(p_);
= stale-after-realloc(char *p_) -> char *
char *grown_ = realloc(p_, $large);
reject <<!grown_ ~ grown_ == NULL>>
<<! p_[0] = 0;
+ grown_[0] = 0; ~ ! memset(p_, 0, $cap);
+ memset(grown_, 0, $cap);>>
give grown_
= alias()
char *p_ = strdup($x);
reject <<!p_ ~ p_ == NULL>>
char *q_ = <<p_ ~ p_ + 1 ~ strchr(p_, ':') ~ strtok(p_, " ")>>;
- free(p_);
* if (q_) <<puts(q_) ~ printf("%s\n", q_) ~ $use(q_)>>;
+ free(p_);
"""

_DOUBLE_FREES = r"""
= twice()
@allocate
<< ~ $touch;>>
$free(p_);
<<+ p_ = NULL;
* $free(p_); ~ ! $free(p_); ~ + p_ = NULL;
* if (p_) $free(p_);>>
= error-path-free()
@allocate
if ($failed) {
<< ~ fprintf(stderr, "$word\n");>>
<<$free(p_);
+ $exit ~ $free(p_);
+ p_ = NULL; ~ - $free(p_);
$use2();>>
}
* $free(p_);
= given-pointer($record *p_)
if ($failed) {
$free(p_);
+ $exit
}
* $free(p_);
= one-branch-too-many($record *p_)
if ($failed) {
<< ~ $use2();>>
$free(p_);
} else {
$use(p_);
+ $free(p_);
}
! $free(p_);
= clean-up()
@allocate
if ($failed) {
- $free(p_);
goto done_;
}
$touch;
done_:
* $free(p_);
= two-names()
char *p_ = strdup($x);
reject <<!p_ ~ p_ == NULL>>
- char *q_ = p_;
+ char *q_ = strdup(p_);
$use(p_, q_);
free(p_);
* free(q_);
= wrong-one()
char *p_ = malloc($cap), *q_ = malloc($large);
if (p_ && q_) $use(p_, q_);
free(p_);
! free(p_);
+ free(q_);
= in-a-loop(int count_)
@allocate
for (int i_ = 0; i_ < count_; $step) {
$use(p_, i_);
! $free(p_);
}
+ $free(p_);
"""

_NULLS = r"""
= unchecked-allocation() -> void *
$record *p_ = << ~ ($record *)>><<malloc(sizeof($record)) ~ malloc(sizeof *p_) ~ calloc(1, sizeof(*p_))>>;
+ reject <<!p_ ~ p_ == NULL>>
* p_->$field = <<0 ~ 1 ~ $get()>>;
<< ~ p_->next = NULL;>>
give p_
= unchecked-buffer()
char *p_ = $chars malloc($large);
+ reject <<!p_ ~ p_ == NULL>>
* <<p_[0] = 0 ~ memset(p_, 0, $large) ~ strcpy(p_, "$word") ~ *p_ = 'a'>>;
$use(p_);
free(p_);
= unchecked-file(const char *path_)
char b_[$cap];
FILE *f_ = fopen(<<path_ ~ "$word.txt">>, <<"r" ~ "rb" ~ "r+">>);
+ reject <<!f_ ~ f_ == NULL>>
* <<if (fgets(b_, $size, f_)) puts(b_) ~ $use(b_, fread(b_, 1, $size, f_)) ~ fprintf(f_, "%d\n", $get())>>;
fclose(f_);
= unchecked-search(char *line_)
char *p_ = <<strchr(line_, '=') ~ strrchr(line_, '.') ~ strstr(line_, "$word") ~ strtok(line_, ",")>>;
+ reject <<!p_ ~ p_ == NULL>>
* <<*p_ = '\0' ~ $use(atoi(p_ + 1)) ~ $use(strlen(p_)) ~ p_[0] = 0>>;
$use2(line_);
= unchecked-variable()
const char *p_ = getenv("$variable");
<<+ reject <<!p_ ~ p_ == NULL>> ~ + if (!p_) p_ = "$word";>>
* $use(<<strlen(p_) ~ atoi(p_) ~ strcmp(p_, "$word") ~ p_[0]>>);
= in-the-null-branch($record *p_)
if (<<!p_ ~ p_ == NULL>>) {
! <<printf("%d\n", p_->$field) ~ fprintf(stderr, "$word %s\n", p_->name) ~ p_->$field = 0>>;
+ <<puts("$word") ~ fprintf(stderr, "$word\n")>>;
$exit
}
$touch;
= wrong-operator($record *p_)
<<! if ($present || p_->$field > 0) {
+ if ($present && p_->$field > 0) {
$use(p_);
} ~ ! reject $absent && p_->$field == 0
+ reject $absent || p_->$field == 0
$use(p_); ~ - if ($absent) {
+ if ($present) {
* $use(p_->$field);
}>>
= check-too-late($record *p_)
! int kept_ = p_->$field;
reject $absent
+ int kept_ = p_->$field;
$use(p_, kept_);
= check-without-leaving($record *p_)
if ($absent) {
<<fprintf(stderr, "$word\n") ~ perror("$word") ~ puts("$word")>>;
+ $exit
}
* <<p_->$field = 1 ~ $use(p_->$field) ~ p_->$field++>>;
= set-on-one-path(int flag_)
$record value_ = {0}, *p_ = NULL;
if (flag_) {
p_ = &value_;
}
+ reject $absent
* <<p_->$field = 1 ~ $use(p_->$field)>>;
"""

_RESOURCES = {  # how to get it, fail to, read it and release it
    "memory": ("char *r_ = <<malloc($large) ~ calloc(1, $cap) ~ strdup($x)>>", "!r_", "$get(r_)", "free(r_)"),
    "file": ('FILE *r_ = fopen("$word", <<"r" ~ "rb">>)', "r_ == NULL", "<<fgetc ~ ftell ~ $get>>(r_)", "fclose(r_)"),
    "descriptor": (
        'int r_ = <<open("$word", O_RDONLY) ~ socket(AF_INET, SOCK_STREAM, 0)>>',
        "r_ < 0",
        "$get(r_)",
        "close(r_)",
    ),
    "folder": ('DIR *r_ = opendir("$word")', "!r_", "readdir(r_) != NULL", "closedir(r_)"),
}
_LEAKS_OF_ANY = r"""
= early-exit-$kind()
$acquire;
reject $missing
if (<<$failed ~ $read ~ ($read) < 0>>) {
<< ~ perror("$word");>>
+ $release;
* $exit
}
$use(r_);
$release;
= never-released-$kind() -> int
* $acquire;
reject $missing
int kept_ = $read;
+ $release;
give kept_
= each-round-$kind(int count_)
for (int i_ = 0; i_ < count_; $step) {
* $acquire;
reject $missing
<<if ($read) {
+ $release;
* <<continue ~ break>>;
}
$release; ~ printf("%d\n", $read);
+ $release;>>
}
"""
_LEAKS = "".join(
    Template(_LEAKS_OF_ANY).safe_substitute(kind=kind, acquire=acquire, missing=missing, read=read, release=release)
    for kind, (acquire, missing, read, release) in _RESOURCES.items()
)
_LEAKS += r"""
= second-fails()
char *p_ = malloc($cap);
reject <<!p_ ~ p_ == NULL>>
char *q_ = malloc($large);
if (<<!q_ ~ q_ == NULL>>) {
+ free(p_);
* $exit
}
$use(p_, q_);
free(p_);
free(q_);
= overwritten()
char *p_ = <<malloc($cap) ~ strdup("$word")>>;
reject <<!p_ ~ p_ == NULL>>
+ free(p_);
* p_ = <<strdup($x) ~ malloc($large)>>;
if (p_) $use(p_);
free(p_);
"""

TEMPLATES = {416: _USES_AFTER_FREE, 415: _DOUBLE_FREES, 476: _NULLS, 772: _LEAKS}
