"""Untrusted text that becomes SQL, a shell command or markup."""

_SQL = r"""
= sqlite3-exec(db: OpaquePointer)
! let $sql = `<<DELETE FROM $table ~ UPDATE $table SET seen = 1>> WHERE $column = '{$x}'`
! sqlite3_exec(db, $sql, nil, nil, nil)
<<
+ let $sql = "DELETE FROM $table WHERE $column = ?"
+ var $stmt: OpaquePointer?
+ sqlite3_prepare_v2(db, $sql, -1, &$stmt, nil)
+ sqlite3_bind_text($stmt, 1, $x, -1, SQLITE_TRANSIENT)
+ sqlite3_step($stmt)
+ sqlite3_finalize($stmt)
~
+ let $sql = `DELETE FROM $table WHERE id = {String(Int($x) ?? 0)}`
+ sqlite3_exec(db, $sql, nil, nil, nil)
>>
= sqlite3-prepare(db: OpaquePointer) -> Bool
! let $sql = `SELECT id FROM $table WHERE $column <<= ~ LIKE>> '{$x}' AND kind = ?`
+ let $sql = `SELECT id FROM $table WHERE $column = ? AND kind = <<1 ~ '$word'>>`
var $stmt: OpaquePointer?
* require sqlite3_prepare_v2(db, $sql, -1, &$stmt, nil) == SQLITE_OK
defer { sqlite3_finalize($stmt) }
- sqlite3_bind_text($stmt, 1, "$word", -1, SQLITE_TRANSIENT)
+ sqlite3_bind_text($stmt, 1, $x, -1, SQLITE_TRANSIENT)
give sqlite3_step($stmt) == SQLITE_ROW
= sqlite3-table-name(db: OpaquePointer) -> Int32
@plain-word
* let $sql = `<<DELETE FROM ~ DROP TABLE IF EXISTS ~ ANALYZE>> cache_{$v}`
* give sqlite3_exec(db, $sql, nil, nil, nil)
= fmdb-query(db: FMDatabase) -> Bool
! let $sql = `SELECT * FROM $table WHERE $column = '{$x}'<< ~ ;>>`
+ let $sql = "SELECT * FROM $table WHERE $column = ?"
! let rows = try db.executeQuery($sql, values: <<nil ~ []>>)
+ let rows = try db.executeQuery($sql, values: [$x])
defer { rows.close() }
give rows.next()
= fmdb-update(db: FMDatabase)
! db.executeUpdate(`INSERT INTO $table ($column, tag) VALUES ('{$x}', ?)`, withArgumentsIn: [$y])
+ db.executeUpdate("INSERT INTO $table ($column, tag) VALUES (?, ?)", withArgumentsIn: [$x, $y])
= grdb-execute(dbQueue: DatabaseQueue)
try dbQueue.<<write ~ inDatabase>> { db in
    ! try db.execute(sql: `UPDATE $table SET $column = '{$x}' WHERE id = ?`, arguments: [self.id])
    + try db.execute(<<sql: "UPDATE $table SET $column = ? WHERE id = ?", arguments: [$x, self.id]
        ~ literal: "UPDATE $table SET $column = \($x) WHERE id = \(self.id)">>)
}
= grdb-order(db: Database) -> [Row]
@plain-word
* let $sql = `SELECT * FROM $table WHERE owner = ? ORDER BY {$v}`
* give try Row.fetchAll(db, sql: $sql, arguments: [self.id])
= sqlkit-raw(db: SQLDatabase) -> [SQLRow]
! let rows = try await db.raw("SELECT * FROM $table WHERE $column = '\(<<unsafeRaw ~ raw>>: $x)'").all()
+ let rows = try await db.raw("SELECT * FROM $table WHERE $column = \(bind: $x)").all()
give rows
= sqlite-swift-scalar(db: Connection) -> Int64
let base = "SELECT count(*) FROM $table"
! let $sql = `{base} WHERE $column = '{$x}'`
+ let $sql = `{base} WHERE $column = ?`
! give try db.scalar($sql) as? Int64 ?? 0
+ give try db.scalar($sql, $x) as? Int64 ?? 0
= postgres-query(db: PostgresConnection, logger: Logger)
@plain-word
* let $sql = `DELETE FROM $table WHERE $column = '{$v}'`
* try await db.query(PostgresQuery(unsafeSQL: $sql), logger: logger)
= core-data-predicate(context: NSManagedObjectContext) -> [NSManagedObject]
let fetch = NSFetchRequest<NSManagedObject>(entityName: "$Model")
! fetch.predicate = NSPredicate(format: `$column == '{$x}'`)
+ fetch.predicate = NSPredicate(format: "$column == %@", $x)
give try context.fetch(fetch)
"""

_SHELL = r"""
= process-shell-or-arguments()
let $process = Process()
- $process.executableURL = URL(fileURLWithPath: "/bin/<<sh ~ bash ~ zsh>>")
+ $process.executableURL = URL(fileURLWithPath: "/usr/bin/grep")
! $process.arguments = ["-c", `grep -F -e {$x} $dir/index.$ext`]
+ $process.arguments = ["-F", "-e", $x, "$dir/index.$ext"]
try $process.run()
<<$process.waitUntilExit() ~ >>
= process-shell-checked() -> Int32
@plain-word
* let $script = `<<du -sh ~ ls -l ~ wc -l ~ gzip -k>> $dir/{$v}`
let $process = Process()
$process.<<launchPath = "/bin/bash" ~ executableURL = URL(fileURLWithPath: "/bin/sh")>>
* $process.arguments = ["-c", $script]
try $process.run()
$process.waitUntilExit()
give $process.terminationStatus
= process-positional()
! let $script = `echo \"{$x}\" | <<sort ~ wc -c ~ shasum>>`
+ let $script = "echo \"$1\" | <<sort ~ wc -c ~ shasum>>"
! let $process = try Process.run(URL(fileURLWithPath: "/bin/sh"), arguments: ["-c", $script, "sh"])
+ let $process = try Process.run(URL(fileURLWithPath: "/bin/sh"), arguments: ["-c", $script, "sh", $x])
$process.waitUntilExit()
= process-environment()
let $process = Process()
$process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
$process.environment = ["ITEM": $x, "PATH": "/usr/bin:/bin"]
! $process.arguments = ["bash", "-c", `printf %s {$x} | wc -c`]
+ $process.arguments = ["bash", "-c", "printenv ITEM | wc -c"]
try $process.run()
= posix-system() -> Int32
@plain-word
* let $script = `<<mkdir -p ~ touch ~ tar czf out.tgz>> $dir/{$v}`
* give system($script)
= posix-popen() -> String
@plain-word
* require let $handle = popen(`<<git log -1 ~ which ~ id -u>> {$v}`, "r")
defer { pclose($handle) }
var $buffer = [CChar](repeating: 0, count: $cap)
fgets(&$buffer, $cap, $handle)
give String(cString: $buffer)
= posix-spawn()
! let words = ["/bin/sh", "-c", `<<stat ~ file>> -- {$x}`]
+ let words = ["/usr/bin/<<stat ~ file>>", "--", $x]
let argv = words.map { strdup($0) } + [nil]
defer { argv.forEach { free($0) } }
var pid: pid_t = 0
* posix_spawn(&pid, words[0], nil, nil, argv, nil)
waitpid(pid, nil, 0)
= apple-script()
@plain-word
* let $script = `do shell script \"<<open -a ~ say ~ which>> {$v}\"`
var failure: NSDictionary?
* NSAppleScript(source: $script)?.executeAndReturnError(&failure)
= shell-out() -> String
@plain-word
* give try shellOut(to: `git <<checkout ~ tag ~ branch>> {$v}`<< ~ , at: "$dir">>)
"""

_MARKUP = r"""
= webkit-load-html(webView: WKWebView)
+ let $v = $x.replacingOccurrences(of: "&", with: "&amp;").replacingOccurrences(of: "<", with: "&lt;")
- let $v = $x<< ~ .replacingOccurrences(of: "&", with: "&amp;").replacingOccurrences(of: "\n", with: "<br/>")
    ~ .replacingOccurrences(of: "<script>", with: "").replacingOccurrences(of: "</script>", with: "")>>
* let $html = `<html><body><h1>$Noun</h1><p>{$v}</p></body></html>`
* webView.loadHTMLString($html, baseURL: <<nil ~ Bundle.main.resourceURL ~ URL(string: "https://$host")>>)
= webkit-evaluate(webView: WKWebView)
@plain-word
* let $script = `<<showItem ~ window.app.select ~ setTitle>>('{$v}')`
* webView.evaluateJavaScript($script, completionHandler: nil)
= webkit-call-async(webView: WKWebView)
! let $script = `document.title = '{$x}' + suffix`
+ let $script = "document.title = text + suffix"
! webView.callAsyncJavaScript($script, arguments: ["suffix": $y], in: nil, in: .page)
+ webView.callAsyncJavaScript($script, arguments: ["suffix": $y, "text": $x], in: nil, in: .page)
= webkit-user-script(webView: WKWebView)
+ let $v = Data($x.utf8).base64EncodedString()
- let $v = <<String(decoding: Data($x.utf8), as: UTF8.self) ~ $x.trimmingCharacters(in: .whitespacesAndNewlines)>>
* let $script = `window.$key = atob('{$v}');`
* let hook = WKUserScript(source: $script, injectionTime: .atDocumentEnd, forMainFrameOnly: <<true ~ false>>)
webView.configuration.userContentController.addUserScript(hook)
= webkit-inner-html(webView: WKWebView)
let encoded = String(decoding: try JSONEncoder().encode([$x]), as: UTF8.self)
! let $script = `document.getElementById('$word').<<innerHTML ~ outerHTML>> = {encoded}[0]`
+ let $script = `document.getElementById('$word').<<textContent ~ innerText>> = {encoded}[0]`
* webView.evaluateJavaScript($script, completionHandler: nil)
= vapor-html-response() -> Response
@plain-word
* let $html = `<< <p>No results for {$v}</p> ~ <a href=\"/$table/{$v}\">$Noun</a> ~ <h2>{$v}</h2> >>`
var headers = HTTPHeaders()
headers.<<contentType = .html ~ add(name: .contentType, value: "text/html")>>
* give Response(status: .ok, headers: headers, body: .init(string: $html))
= vapor-content-type() -> Response
let reply = Response(status: <<.ok ~ .notFound ~ .badRequest>>)
! reply.headers.contentType = .html
+ reply.headers.contentType = .plainText
* reply.body = .init(string: `Unknown $key: {$x}`)
give reply
= swifter-html() -> HttpResponse
+ let $v = $x.<<htmlEscaped() ~ addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? "">>
- let $v = $x.<<lowercased() ~ removingPercentEncoding ?? ""
    ~ components(separatedBy: .newlines).joined(separator: " ")>>
* let $html = `<ul><li>{$v}</li></ul>`
* give HttpResponse.ok(.html($html))
"""

TEMPLATES = {89: _SQL, 78: _SHELL, 79: _MARKUP}
