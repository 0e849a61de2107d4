"""Reads and writes outside a buffer in C, and sizes that wrap."""

_WRITES = r"""
= strcpy()
char b_[$cap]<< ~ ~ = "" ~ = {0}>>;
! <<strcpy ~ strcpy ~ stpcpy>>(b_, $x);
<<+ strncpy(b_, $x, $size - 1);
+ b_[$size - 1] = <<0 ~ '\0'>>; ~ + snprintf(b_, $size, "%s", $x); ~ + strlcpy(b_, $x, $size);
~ + strcpy(b_, "$word");>>
@show
= strcpy-checked()
char b_[$cap];
+ reject <<strlen($x) >= $size ~ strlen($x) > $size - 1 ~ strlen($x) + 1 > $size>>
- reject << ~ ~ $x == NULL ~ !$x ~ strlen($x) == 0 ~ $x[0] == '\0'>>
* strcpy(b_, $x);
@show
= strcat()
<<char b_[$cap] = "$word"; ~ char b_[$cap];
strcpy(b_, "$word");>>
! <<strcat(b_, $x) ~ strcat(b_, $x) ~ strncat(b_, $x, $size)>>;
+ <<strncat(b_, $x, $size - strlen(b_) - 1) ~ strlcat(b_, $x, $size) ~ strcat(b_, "/")>>;
@show
= sprintf()
char b_[$cap];
! sprintf(b_, $format, $x);
+ <<snprintf(b_, $size, $format, $x) ~ snprintf(b_, $size, $format, $x) ~ sprintf(b_, "%.5s", $x)>>;
@show
= sprintf-two(const char *other_)
char b_[$cap];
! sprintf(b_, "%s/%s", other_, $x);
<<+ snprintf(b_, $size, "%s/%s", other_, $x); ~ + reject snprintf(b_, $size, "%s/%s", other_, $x) >= $size>>
@show
= gets()
char b_[$cap];
<< ~ printf("$word: ");>>
<<! gets(b_); ~ ! gets(b_); ~ ! reject <<!gets(b_) ~ gets(b_) == NULL>> >>
<<+ fgets(b_, $size, stdin); ~ + reject <<!fgets(b_, $size, stdin) ~ fgets(b_, $size, stdin) == NULL>> >>
@show
= scanf()
char b_[<<32 ~ 40 ~ 64 ~ 128>>];
<<! $scan"%s", b_);
+ $scan"%<<15 ~ 19 ~ 31>>s", b_); ~ ! reject $scan"%s", b_) != 1
+ reject $scan"%<<15 ~ 19 ~ 31>>s", b_) != 1>>
@show
= memcpy(const $byte *from_)
$byte b_[$cap];
<<+ reject <<$n < 0 || $n > $size ~ (size_t)$n > $size ~ (size_t)$n >= $size>>
~ + if ((size_t)$n > $size)
+ $n = $size;>>
- reject << ~ ~ ~ $n == 0 ~ from_ == NULL ~ $n < 0>>
* <<memcpy ~ memcpy ~ memmove>>(b_, from_, $n);
$use(b_, $n);
= memcpy-strlen()
char b_[$cap];
! <<memcpy ~ strncpy>>(b_, $x, strlen($x)<< ~ + 1>>);
+ <<strncpy(b_, $x, $size - 1) ~ memcpy(b_, $x, strnlen($x, $size - 1))>>;
b_[$size - 1] = '\0';
@show
= read-too-much(int fd_)
char b_[$cap];
<<! ssize_t got_ = read(fd_, b_, <<$n ~ $large>>);
+ ssize_t got_ = read(fd_, b_, $size); ~ ! ssize_t got_ = recv(fd_, b_, <<$n ~ $large>>, 0);
+ ssize_t got_ = recv(fd_, b_, $size, 0);>>
reject got_ << < ~ <= >> 0
$use(b_, got_);
= terminator(int fd_)
char b_[$cap];
<<- int got_ = read(fd_, b_, $size);
+ int got_ = read(fd_, b_, $size - 1); ~ - int got_ = recv(fd_, b_, $size, 0);
+ int got_ = recv(fd_, b_, $size - 1, 0);>>
reject got_ << < ~ <= >> 0
* b_[got_] = <<0 ~ '\0'>>;
@show
= no-room-for-the-end() -> char *
<<! char *b_ = $chars malloc(strlen($x));
+ char *b_ = $chars malloc(strlen($x) + 1); ~ size_t length_ = strlen($x);
! char *b_ = $chars malloc(length_);
+ char *b_ = $chars malloc(length_ + 1);>>
reject <<!b_ ~ b_ == NULL>>
* strcpy(b_, $x);
give b_
= loop-write()
$number a_[$cap];
! for (<<int ~ size_t>> i_ = 0; i_ <= $cap; $step) {
+ for (<<int ~ size_t>> i_ = 0; i_ < $cap; $step) {
a_[i_] = <<0 ~ i_ ~ i_ * i_ ~ -1 ~ $get(i_)>>;
}
$use(a_);
= heap-loop-write() -> int *
int *a_ = calloc($n, sizeof<<(int) ~ (*a_)>>);
reject <<!a_ ~ a_ == NULL>>
! for (int i_ = 0; i_ <= $n; $step) {
+ for (int i_ = 0; i_ < $n; $step) {
a_[i_] = <<0 ~ i_ ~ 1 ~ $get(i_)>>;
}
give a_
= last-element()
char b_[$cap];
<<strncpy(b_, $x, $size) ~ memset(b_, 'a', $size)>>;
! b_[$size] = <<0 ~ '\0'>>;
+ b_[$size - 1] = <<0 ~ '\0'>>;
@show
= index-write(int value_)
<< ~ static>> $number a_[$cap]<< ~ = {0}>>;
@index
* a_[$k]<< = value_ ~ += value_ ~ ++>>;
$use(a_);
= copy-loop()
char b_[$cap];
size_t i_ = 0;
! while ($x[i_]$stop) {
+ while (<<i_ < $size - 1 && $x[i_]$stop ~ $x[i_]$stop && i_ < $size - 1 ~ $x[i_]$stop && i_ + 1 < $size>>) {
* b_[i_] = <<$x[i_] ~ toupper($x[i_])>>;
i_++;
}
b_[i_] = '\0';
@show
= getchar-loop()
char b_[$cap];
int c_, i_ = 0;
! while ((c_ = getchar()) != EOF) {
+ while (<<i_ < $size - 1 && (c_ = getchar()) != EOF ~ (c_ = getchar()) != EOF && i_ < $size - 1>>) {
* b_[i_++] = c_;
}
b_[i_] = '\0';
@show
= elements-as-bytes() -> int *
reject $n <= 0 || $n > $large
! int *a_ = << ~ (int *)>>malloc($n);
+ int *a_ = << ~ (int *)>><<malloc($n * sizeof(int)) ~ malloc(sizeof(*a_) * $n) ~ calloc($n, sizeof(int))>>;
reject <<!a_ ~ a_ == NULL>>
for (int i_ = 0; i_ < $n; $step) {
* a_[i_] = <<0 ~ i_>>;
}
give a_
"""

_READS = r"""
= index-read() -> int
<< ~ static const ~ const>> int a_[<<4 ~ 8 ~ 12>>] = {<<1, 2, 3, 4 ~ 10, 20, 30 ~ 31, 28, 31, 30>>};
+ reject <<$n < 0 || $n >= 4 ~ (size_t)$n >= sizeof(a_) / sizeof(a_[0]) ~ $n < 0 || $n > 3>>
- reject << ~ ~ ~ $n < 0 ~ $n >= 4>>
* give a_[$n]
= loop-read(const $number *a_, int count_) -> int
int total_ = 0;
<<! for (int i_ = 0; i_ <= count_; $step) {
+ for (int i_ = 0; i_ < count_; $step) { ~ ! for (int i_ = count_; i_ >= 0; i_--) {
+ for (int i_ = count_ - 1; i_ >= 0; i_--) {>>
<<total_ += a_[i_]; ~ if (a_[i_] > total_) total_ = a_[i_]; ~ total_ ^= a_[i_]; ~ printf("%d\n", a_[i_]);>>
}
give total_
= declared-length(const unsigned char *packet_, size_t length_, char *reply_)
reject length_ < 2
size_t declared_ = <<packet_[0] ~ packet_[1] ~ packet_[0] * 256 + packet_[1] ~ ntohs(*(uint16_t *)packet_)>>;
+ reject <<declared_ > length_ - 2 ~ declared_ + 2 > length_>>
- reject << ~ ~ declared_ == 0>>
* <<memcpy(reply_, packet_ + 2, declared_) ~ fwrite(packet_ + 2, 1, declared_, stdout)>>;
= test-after-read(const char *a_, size_t count_) -> int
size_t i_ = 0;
! while (a_[i_] != ' '<< && i_ < count_ ~ && i_ <= count_>>) {
+ while (i_ < count_ && a_[i_] != ' ') {
i_++;
}
give i_
"""

_OVERFLOWS = r"""
= product-size() -> void *
<<+ reject <<$k <= 0 || $k > $large ~ (size_t)$k > SIZE_MAX / sizeof($record)
~ $k < 0 || $k > INT_MAX / sizeof($record)>>
- reject << ~ ~ $k == 0>>
* $record *p_ = malloc(<<$k * sizeof($record) ~ sizeof(*p_) * $k>>);
~ ! $record *p_ = malloc($k * sizeof($record));
+ $record *p_ = calloc($k, sizeof($record));>>
reject <<!p_ ~ p_ == NULL>>
<<for (int i_ = 0; i_ < $k; $step) $use(&p_[i_]); ~ $use(p_, $k);>>
give p_
= area(unsigned width_, unsigned height_) -> char *
+ reject <<height_ != 0 && width_ > UINT_MAX / height_ ~ width_ > $large || height_ > $large>>
- reject << ~ width_ == 0 || height_ == 0>>
* <<unsigned ~ uint32_t ~ int>> bytes_ = width_ * height_;
char *p_ = malloc(bytes_);
reject <<!p_ ~ p_ == NULL>>
$use(p_, width_, height_);
give p_
"""

TEMPLATES = {787: _WRITES, 125: _READS, 190: _OVERFLOWS}
