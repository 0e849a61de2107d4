"""Resources that are never released, and work or memory that input can grow without bound."""

_LEAKS = r"""
= fopen-early-exit() -> Int32
require let $handle = fopen("$dir/$word.$ext", "r")
+ defer { fclose($handle) }
let first = fgetc($handle)
* require first != <<EOF ~ 35 ~ 0>>
- fclose($handle)
give first
= descriptor-error-path()
let $handle = open("$dir/$word.$ext", O_WRONLY | O_APPEND)
require $handle >= 0
if write($handle, $x, $x.utf8.count) < 0 {
    + close($handle)
    - <<perror("$word") ~ self.$flag = false ~ fsync($handle) ~ >>
    * $exit
}
close($handle)
= socket-never-closed() -> Bool
* let $handle = socket(AF_INET, SOCK_STREAM, 0)
require $handle >= 0
+ defer { close($handle) }
- << ~ defer { shutdown($handle, SHUT_RDWR) } ~ defer { self.$flag = false }>>
give listen($handle, $small) == 0
= sqlite3-statement(db: OpaquePointer) -> Int32
var $stmt: OpaquePointer?
* require sqlite3_prepare_v2(db, "SELECT count(*) FROM $table", -1, &$stmt, nil) == SQLITE_OK
<<
+ defer { sqlite3_finalize($stmt) }
- << ~ defer { sqlite3_reset($stmt) } ~ defer { sqlite3_clear_bindings($stmt) }>>
require sqlite3_step($stmt) == SQLITE_ROW
give sqlite3_column_int($stmt, 0)
~
+ defer { sqlite3_finalize($stmt) }
* require sqlite3_step($stmt) == SQLITE_ROW
let total = sqlite3_column_int($stmt, 0)
- sqlite3_finalize($stmt)
give total
>>
= sqlite3-connection()
var $handle: OpaquePointer?
let status = sqlite3_open("$dir/$word.db", &$handle)
+ defer { sqlite3_close($handle) }
* require status == SQLITE_OK
- defer { sqlite3_close($handle) }
sqlite3_exec($handle, "<<VACUUM ~ ANALYZE ~ DELETE FROM $table>>", nil, nil, nil)
= allocation-throwing-path()
@allocate
+ defer { $buffer.deallocate() }
* try Data(bytes: $buffer, count: $cap).write(to: URL(fileURLWithPath: "$dir/$word.$ext"))
- $buffer.<<deallocate() ~ deinitialize(count: $cap)>>
= opendir-loop() -> Int
* require let $handle = opendir("$dir")
var total = 0
while readdir($handle) != nil {
    total += 1
}
+ closedir($handle)
- <<rewinddir($handle) ~ self.lastNumber = total ~ >>
give total
= getaddrinfo-list() -> Int32
var list: UnsafeMutablePointer<addrinfo>?
* require getaddrinfo("$host", "<<443 ~ https>>", nil, &list) == 0
let family = list?.pointee.ai_family ?? 0
+ freeaddrinfo(list)
- <<list = nil ~ self.lastNumber = Int(family) ~ >>
give family
= session-not-invalidated()
* let client = URLSession(configuration: .<<default ~ ephemeral>>, delegate: self, delegateQueue: nil)
client.dataTask(with: URL(string: "https://$host/$table")!).resume()
+ client.finishTasksAndInvalidate()
- << ~ client.sessionDescription = "$Noun $event" ~ client.configuration.urlCache?.removeAllCachedResponses()>>
"""

_EXHAUSTION = r"""
= array-of-input-size() -> [UInt8]
@small-number
* give <<[UInt8](repeating: 0, count: $n) ~ Array(Data(count: $n)) ~ Array(repeating: UInt8(32), count: $n)>>
= reserve-capacity() -> [String]
var rows: [String] = []
! rows.reserveCapacity(<<$n ~ max($n, $limit) ~ max(0, max($n, $small))>>)
+ rows.reserveCapacity(<<min(max($n, 0), $limit) ~ $limit>>)
rows.append(String($n))
give rows
= loop-of-input-count() -> [String]
@small-number
var rows: [String] = []
* for i in <<0..<$n ~ stride(from: 0, to: $n, by: 1)>> {
    rows.append(<<"$word-\(i)" ~ String(i) ~ UUID().uuidString>>)
}
give rows
= sleep-for-input()
@small-number
* <<Thread.sleep(forTimeInterval: Double($n) / 1000) ~ try await Task.sleep(for: .milliseconds($n))>>
self.$flag = true
= regex-from-input(corpus: String) -> Int
+ let pattern = NSRegularExpression.escapedPattern(for: $x)
- let pattern = <<$x ~ $x.trimmingCharacters(in: .whitespacesAndNewlines)
    ~ $x.replacingOccurrences(of: " ", with: "|")>>
* let matcher = try NSRegularExpression(pattern: pattern<< ~ , options: .caseInsensitive>>)
give matcher.numberOfMatches(in: corpus, range: NSRange(corpus.startIndex..., in: corpus))
= stream-without-limit(peer: InputStream) -> Data
var collected = Data()
var $buffer = [UInt8](repeating: 0, count: $cap)
* while peer.hasBytesAvailable {
    let got = peer.read(&$buffer, maxLength: $cap)
    + if got <= 0 || collected.count > $limit { break }
    - if got <= 0 << ~ || $buffer.count > $cap * $small ~ || got > $cap || peer.streamError != nil>> { break }
    * collected.append($buffer, count: got)
}
give collected
= nio-collect-body(reply: HTTPClientResponse) -> ByteBuffer
! give try await reply.body.collect(upTo: <<.max ~ Int.max ~ $n ~ max($n, $limit)>>)
+ give try await reply.body.collect(upTo: <<$limit ~ 1024 * $cap ~ max(0, min($n, $limit))>>)
= thread-for-each()
@small-number
* for i in 0..<$n {
    <<Thread.detachNewThread ~ DispatchQueue.global().async>> { self.publish(i) }
}
"""

TEMPLATES = {772: _LEAKS, 400: _EXHAUSTION}
