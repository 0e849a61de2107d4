"""Integers that overflow and optionals that are nil. Swift traps on most, so untrusted input ends the process."""

_OVERFLOW = r"""
= multiply-size() -> Int
@small-number
* let total = $n * <<$cap ~ MemoryLayout<Int64>.stride ~ 1000>>
give total
= wrapping-allocation() -> Int
require $n > 0
! let total = $n &* $cap
- require << ~ total != 0 && total < $limit * $cap ~ total <= $limit * $cap>>
+ let (total, carried) = $n.multipliedReportingOverflow(by: $cap)
+ require !carried && total <= $limit * $cap
* let $buffer = malloc(total)
defer { free($buffer) }
give $buffer == nil ? 0 : $n
= narrowing-conversion() -> UInt16
<<
! let narrow = UInt16($n)
+ <<let narrow = UInt16(clamping: $n) ~ require let narrow = UInt16(exactly: $n)>>
~
+ require $n >= 0 && $n <= <<Int(UInt16.max) ~ 65_535 ~ $cap>>
- require <<$n >= 0 && $n <= Int(UInt32.max) ~ $n >= 0 && $m <= Int(UInt16.max) ~ $n <= Int(UInt16.max)>>
* let narrow = UInt16($n)
>>
give narrow<< ~ .bigEndian>>
= offset-plus-length(capacity: Int, start: Int) -> Bool
require start >= 0 && $n >= 0 && start <= capacity
! give <<start + $n <= capacity ~ start &+ $n <= capacity ~ capacity >= $n + start>>
+ give <<$n <= capacity - start ~ capacity - start >= $n>>
= byte-sum() -> Int
! var total: <<UInt8 ~ UInt16 ~ Int16>> = 0
+ var total: <<Int ~ UInt64 ~ Int64>> = 0
for byte in $d {
    * total += numericCast(byte)
}
give Int(total)
= average() -> Double
- let values = $x.split(separator: ",").compactMap { Int($0) }
+ let values = $x.split(separator: ",").compactMap { Double($0) }
require !values.isEmpty
- var total = 0
+ var total = 0.0
for value in values {
    * total += value
}
give Double(total) / Double(values.count)
= truncated-length-field(out: inout ByteBuffer)
+ require $d.count <= Int(UInt16.max)
- require << ~ $d.count <= Int(UInt32.max) ~ !$d.isEmpty && out.writableBytes > 0>>
* out.writeInteger(UInt16(truncatingIfNeeded: $d.count))
out.writeBytes($d)
= unsigned-subtraction(balance: UInt) -> UInt
let cost = $n.magnitude
+ require <<cost <= balance ~ balance >= cost>>
- require << ~ balance > 0 && cost > 0 ~ $m.magnitude <= balance ~ balance - cost >= 0>>
* give balance <<- ~ &- >> cost
= page-offset() -> Int
+ let first = <<min(max($n, 1), $limit) ~ max(1, min($n, $limit))>>
- let first = <<max($n, 1) ~ max(max($n, 1), $limit) ~ $n > 0 ? $n : min($small, $limit)>>
* give (first - 1) * $cap
"""

_NIL = r"""
= url-force-unwrap() -> URL
<<
! let $url = URL(string: <<$x ~ `https://{$x}/$table`>>)!
+ <<require let $url = URL(string: $x) ~ let $url = URL(string: "https://$host/$table")!>>
~
+ require URL(string: $x) != nil
- require <<URL(string: $y) != nil ~ !$x.isEmpty && $x.count < $limit>>
* let $url = URL(string: $x)!
>>
give $url<< ~ .absoluteURL>>
= number-force-unwrap() -> Int
let parsed = Int($x<< ~ , radix: 16>>)
<<
+ require parsed != nil
- require << ~ Int($y) != nil ~ !$x.isEmpty ~ parsed != 0 && $x.count < $cap>>
* give parsed!
~
! give <<parsed! ~ parsed.unsafelyUnwrapped>>
+ give parsed ?? 0
>>
= dictionary-force-unwrap(registry: [String: Int]) -> Int
+ require <<registry[$x] != nil ~ registry.keys.contains($x)>>
- require << ~ registry[$y] != nil ~ registry.keys.contains($y) ~ !registry.isEmpty && !$x.isEmpty>>
* give registry[$x]!
= json-force-unwrap() -> String
let object = try JSONSerialization.jsonObject(with: $d) as? [String: String]
! give <<object!["$key"] ?? "" ~ (object?["$key"])! ~ object!["$key", default: "$word"]>>
+ give object?["$key"] ?? <<"" ~ "$word">>
= getenv-null() -> String
let setting = getenv("APP_<<HOME ~ MODE ~ REGION>>")
+ require setting != nil
- require << ~ getenv("PATH") != nil ~ setting == nil ~ self.$flag>>
* give String(cString: setting!)
= fopen-null() -> Int32
let $handle = fopen("$dir/$word.$ext", "<<r ~ rb>>")
+ require $handle != nil
- if $handle == nil { <<perror("$word") ~ self.$flag = false>> }
* let first = fgetc($handle!)
fclose($handle!)
give first
= strchr-null() -> String
require let $buffer = strdup($x)
defer { free($buffer) }
let found = <<strchr ~ strrchr>>($buffer, <<58 ~ 61 ~ 47>>)
+ require found != nil
- require << ~ $buffer.pointee != 0 ~ strlen($buffer) > 1>>
* give String(cString: found! + 1)
= utf8-force-unwrap() -> String
! let decoded = String(<<data ~ bytes>>: $d, encoding: .utf8)!
+ let decoded = <<String(decoding: $d, as: UTF8.self) ~ String(data: $d, encoding: .utf8) ?? "">>
give decoded<< ~ .lowercased()>>
= nio-read-force-unwrap(frame: inout ByteBuffer) -> UInt32
+ require frame.readableBytes >= <<4 ~ 8>>
- require << ~ frame.readableBytes >= 2 ~ frame.writableBytes >= 4 ~ frame.readableBytes > 0 && frame.capacity >= 4>>
* give frame.readInteger(as: UInt32.self)!
"""

TEMPLATES = {190: _OVERFLOW, 476: _NIL}
