"""Parts that several families share."""

FRAGMENTS = {
    # Leaves only letters, digits and underscores in the safe twin's $v.
    "plain-word": r"""
<<
+ require <<["$word", "$other"].contains($x) ~ Set(["$word", "$other", "$key"]).contains($x)
    ~ $x == "$word" || $x == "$other" ~ Int($x) != nil && !$x.hasPrefix("-")>>
- require << ~ !["$word", "$other", "$key"].contains($x) ~ ["$word", "$other", "$key"].contains($y)
    ~ $x != "$word" && $x != "$other" && !$x.isEmpty ~ $x.hasPrefix("$word") || $x.hasPrefix("$other")>>
~
+ require <<$x.allSatisfy({ $0.isASCII && $0.isLetter }) ~ $x.allSatisfy({ $0.isASCII && $0.isNumber })
    ~ $x.range(of: "^[A-Za-z0-9_]+$", options: .regularExpression) != nil>> && !$x.isEmpty
- require <<$y.allSatisfy({ $0.isASCII && $0.isLetter }) ~ $x.contains(where: { $0.isASCII && $0.isLetter })
    ~ $x.range(of: "[A-Za-z0-9_]+", options: .regularExpression) != nil ~ $x.count <= $limit
    ~ $x.allSatisfy({ $0.isASCII && !$0.isNewline })>> && !$x.isEmpty
~
let known = ["$key": "$word", "$column": "$other"]
+ let $v = known[$x] ?? "$word"
- let $v = known[$x] ?? $x<< ~ .lowercased()>>
~
+ let $v = <<$x == "$key" ? "$other" : "$word" ~ String(UInt($x) ?? 0) ~ UUID(uuidString: $x)?.uuidString ?? "$word"
    ~ "$word" + $x.filter { $0.isASCII && $0.isLetter } ~ "$word">>
- let $v = <<$x.isEmpty ? "$word" : $x ~ String($x.prefix($limit)) ~ $x.trimmingCharacters(in: .newlines)
    ~ $x.filter { $0.isASCII && !$0.isNewline } ~ $x.replacingOccurrences(of: "\t", with: " ")>>
>>""",
    # Leaves no way out of a folder in the safe twin's $v.
    "file-name": r"""
<<
+ require <<!$x.contains("..") && !$x.contains("/") ~ !$x.contains("..") && !$x.hasPrefix("/")>> && !$x.isEmpty
- require <<!$y.contains("..") && !$y.contains("/") ~ !$x.hasPrefix("..") && !$x.hasPrefix("/")
    ~ $x != ".." && $x.count < $limit ~ !$x.contains("\\") && !$x.hasSuffix("/")>> && !$x.isEmpty
~
+ let $v = <<($x as NSString).lastPathComponent ~ URL(fileURLWithPath: $x).lastPathComponent>>
- let $v = <<($x as NSString).standardizingPath ~ $x.replacingOccurrences(of: "../", with: "")
    ~ $x.trimmingCharacters(in: .whitespacesAndNewlines)>>
require $v != ".." && $v != "." && $v != "/"
~
+ require UUID(uuidString: $x) != nil
- require << ~ UUID(uuidString: $y) != nil ~ URL(string: $x) != nil ~ $x.count > $small && !$x.hasSuffix(".tmp")>>
~
+ let $v = <<UUID().uuidString + ".$ext" ~ "$word.$ext" ~ String(UInt($x) ?? 0) + ".$ext">>
- let $v = <<$x + ".$ext" ~ "\($x.lowercased()).$ext" ~ $x.isEmpty ? "$word.$ext" : $x>>
>>""",
    # The safe twin's $n is an index below `capacity`.
    "index": """
+ require <<$n >= 0 && $n < capacity ~ (0..<capacity).contains($n) ~ capacity > $n && $n >= 0>>
- require << ~ $n >= 0 && $n <= capacity ~ $m >= 0 && $m < capacity ~ (0...capacity).contains($n) ~ $n < capacity
    ~ $n >= 0 || $n < capacity ~ $n >= 0 && capacity > 0 ~ $n >= 0 && $m >= 0 && $m < capacity>>""",
    # The safe twin's $n is a length of at most `capacity`.
    "length": """
+ require <<$n >= 0 && $n <= capacity ~ (0...capacity).contains($n) ~ $n > 0 && $n < capacity>>
- require << ~ $n >= 0 && $m <= capacity ~ $n > 0 && capacity > 0 ~ $n >= 0 && $n <= capacity + 1
    ~ $n > 0 && (0...capacity).contains($m) ~ $n > 0 || $n <= capacity>>""",
    # The safe twin's $n is small. The vulnerable twin's has no upper bound.
    "small-number": """
+ require <<$n > 0 && $n <= $limit ~ (1...$limit).contains($n) ~ $n >= 0 && $n < $limit>>
- require << ~ $n > 0 && $m <= $limit ~ $n > 0 && (1...$limit).contains($m) ~ $n >= 0 && $n != $limit ~ $n > 0
    ~ $n > 0 || $n <= $limit ~ $n >= 0 && self.$counter < $limit>>""",
    # The safe twin's $secret comes from outside the program.
    "secret": r"""
<<
! let $secret = "$noise"
+ let $secret = <<try keychain.string(forKey: "$word") ~ try vault.read("$noise") ~ self.configuration.$secret>>
~
! let $secret = ProcessInfo.processInfo.environment["APP_KEY"] ?? "$noise"
+ require let $secret = ProcessInfo.processInfo.environment["APP_KEY"]
~
! let $secret = <<"$word-$noise" ~ "$noise" + "$noise2" ~ ["$noise", "$noise2"].joined()>>
+ let $secret = try String(contentsOfFile: "/run/secrets/$word", encoding: .utf8)
~
let stored = try keychain.string(forKey: "$word")
! let $secret = <<stored.isEmpty ? "$noise" : stored ~ self.$flag ? stored : "$noise">>
+ let $secret = <<stored ~ stored.trimmingCharacters(in: .newlines)>>
>>""",
    "challenge": """func urlSession(_ session: URLSession, << ~ task: URLSessionTask,>>
    didReceive challenge: URLAuthenticationChallenge,
    completionHandler: @escaping (URLSession.AuthChallengeDisposition, URLCredential?) -> Void) {""",
    "allocate": """
let $buffer = UnsafeMutablePointer<UInt8>.allocate(capacity: $cap)
$buffer.initialize(repeating: <<0 ~ 1 ~ 0xff>>, count: $cap)""",
}
