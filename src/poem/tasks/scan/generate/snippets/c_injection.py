"""Text in C that reaches a shell, a query, a path or a format, and secrets in the source."""

_COMMANDS = r"""
= command-format()
char b_[$large];
! snprintf(b_, sizeof(b_), <<"$command %s" ~ "$command '%s'" ~ "$command %s | head">>, $x);
+ snprintf(b_, sizeof(b_), <<"$command %d", atoi($x) ~ "$command %s", "$word" ~ "$command %ld", strtol($x, NULL, 10)>>);
@shell
= command-or-exec()
- char b_[$large]<< ~ ~ = "">>;
! <<snprintf(b_, sizeof b_, ~ snprintf(b_, $large, ~ sprintf(b_,>> "$command %s", $x);
<<! system(b_); ~ ! $use(system(b_)); ~ ! pclose(popen(b_, "r"));>>
<<+ execl("/bin/$word", "$word", "--", $x, NULL); ~ + if (fork() == 0) execlp("$word", "$word", "--", $x, (char *)0);
~ + char *const list_[] = {"$word", "--", $x, NULL};
+ execv("/usr/bin/$word", list_);>>
= command-checked()
char b_[$large]<< = "$command "; ~ ;
strcpy(b_, "$command ");>>
+ reject <<strspn($x, "abcdefghijklmnopqrstuvwxyz0123456789") != strlen($x) ~ !is_<<valid ~ safe>>_name($x)>>
- reject << ~ ~ strlen($x) == 0>>
* <<strncat(b_, $x, sizeof(b_) - strlen(b_) - 1) ~ strlcat(b_, $x, sizeof(b_))>>;
@shell
= command-direct()
<<! system($u);
+ <<system("/bin/$word") ~ puts($u)>>; ~ ! execl("/bin/sh", "sh", "-c", $u, NULL);
+ execl("/bin/echo", "echo", $u, NULL);>>
"""

_QUERIES = r"""
= sqlite(sqlite3 *db_)
- char b_[$large];
! <<snprintf(b_, sizeof(b_), ~ sprintf(b_,>> "$query '%s'<< ~ ;>>", $x);
<<! sqlite3_exec(db_, b_, <<NULL, NULL, NULL ~ 0, 0, 0>>);
+ char *b_ = sqlite3_mprintf("$query %Q", $x);
+ sqlite3_exec(db_, b_, NULL, NULL, NULL);
+ sqlite3_free(b_);
~ sqlite3_stmt *s_;
! sqlite3_prepare_v2(db_, b_, -1, &s_, NULL);
+ sqlite3_prepare_v2(db_, "$query ?", -1, &s_, NULL);
+ sqlite3_bind_text(s_, 1, $x, -1, <<SQLITE_STATIC ~ SQLITE_TRANSIENT>>);
sqlite3_step(s_);
sqlite3_finalize(s_);>>
= mysql(MYSQL *db_)
char b_[$large];
+ char clean_[$large];
+ mysql_real_escape_string(db_, clean_, $x, strnlen($x, $cap));
! snprintf(b_, sizeof(b_), "$query '%s'", $x);
+ snprintf(b_, sizeof(b_), "$query '%s'", clean_);
<<mysql_query(db_, b_); ~ reject mysql_query(db_, b_)>>
= postgres(PGconn *db_)
- char b_[$large];
! snprintf(b_, sizeof(b_), "$query '%s'", $x);
! PGresult *r_ = PQexec(db_, b_);
+ const char *values_[] = {$x};
+ PGresult *r_ = PQexecParams(db_, "$query $1", 1, NULL, values_, NULL, NULL, 0);
PQclear(r_);
"""

_PATHS = r"""
= path()
char b_[<<PATH_MAX ~ $large>>];
+ reject <<strstr($u, "..") ~ strstr($u, "..") != NULL ~ strchr($u, '/') ~ strstr($u, "..") || strchr($u, '/')>>
- reject << ~ ~ $u[0] == '\0'>>
* snprintf(b_, sizeof(b_), "/<<var/www ~ srv/files ~ home/$word>>/%s", $u);
<<unlink(b_); ~ FILE *f_ = fopen(b_, <<"r" ~ "w">>);
reject !f_
$use(f_);
fclose(f_);>>
"""

_FORMATS = r"""
= format()
<<! printf($x);
+ <<printf("%s", $x) ~ fputs($x, stdout)>>; ~ ! fprintf(stderr, $x);
+ fprintf(stderr, "%s", $x); ~ ! syslog(LOG_INFO, $x);
+ syslog(LOG_INFO, "%s", $x);>>
"""

_SECRETS = r"""
= password-test(const char *stored_)
<<! if (strcmp($x, "$secret") == 0) {
+ if (<<strcmp(crypt($x, stored_), stored_) == 0 ~ verify_password($x, stored_)>>) {
~ ! const char *password_ = "$secret";
+ const char *password_ = stored_;
if (<<!strcmp($x, password_) ~ strcmp(password_, $x) == 0>>) {>>
<<grant_access ~ log_in ~ $use>>();
}
= connect(MYSQL *db_)
! const char *password_ = "$secret";
+ const char *password_ = getenv("$variable");
reject !password_
<<mysql_real_connect(db_, "localhost", "$word", password_, "$word", 0, NULL, 0) ~ login("$word", password_)>>;
"""

TEMPLATES = {78: _COMMANDS, 89: _QUERIES, 22: _PATHS, 20: _FORMATS, 798: _SECRETS}
