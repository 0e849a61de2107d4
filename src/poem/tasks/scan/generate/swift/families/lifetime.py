"""Memory that is used after its release, or released twice."""

_USE_AFTER_FREE = r"""
= deallocate-then-read() -> UInt8
@allocate
<<
- $buffer.deallocate()
+ defer { $buffer.deallocate() }
* give $buffer<<[0] ~ .pointee ~ [$small]>>
~
- $buffer.deallocate()
* let first = $buffer<<[0] ~ .pointee ~ [$small]>>
+ $buffer.deallocate()
give first
>>
= free-then-string() -> String
require let $buffer = strdup($x)
- free($buffer)
* let copied = String(cString: $buffer)
+ free($buffer)
give copied
= branch-free-then-write()
require let $buffer = <<malloc($cap) ~ calloc($cap, 1)>>
if <<self.$flag ~ self.$counter > $small>> {
    free($buffer)
    + $exit
    - <<self.$counter = 0 ~ print("$Noun $event") ~ self.statusText = "$event">>
}
* <<memset($buffer, 0, $cap) ~ $buffer.storeBytes(of: 1, as: UInt8.self)>>
* free($buffer)
= escaped-buffer-pointer() -> UInt8
require !$d.isEmpty
<<
! let start = Array($d).withUnsafeBufferPointer { $0.baseAddress! }
! give start<<[0] ~ .pointee>>
+ let start = Array($d).withUnsafeBufferPointer { $0.baseAddress!<<[0] ~ .pointee>> }
+ give start
~
! let view = Array($d).withUnsafeBytes { $0 }
+ let view = Array($d).withUnsafeBytes { Array($0) }
* give view[0]
>>
= escaped-c-string() -> Int
! let held = ($x + ".$ext").withCString { <<$0 ~ UnsafePointer($0)>> }
+ let held = ($x + ".$ext").withCString { String(cString: $0) }
* give <<strlen(held) ~ Int(atoi(held))>>
= realloc-stale-pointer() -> UInt8
require let $buffer = calloc($cap, 1)
guard let grown = realloc($buffer, $cap * $limit) else {
    free($buffer)
    $exit
}
defer { free(grown) }
! give $buffer.load(as: UInt8.self)
+ give grown.load(as: UInt8.self)
= sqlite3-column-after-finalize(db: OpaquePointer) -> String
var $stmt: OpaquePointer?
sqlite3_prepare_v2(db, "SELECT $column FROM $table LIMIT 1", -1, &$stmt, nil)
sqlite3_step($stmt)
let cell = sqlite3_column_text($stmt, 0)
- sqlite3_finalize($stmt)
* let copied = cell.map { String(cString: $0) } ?? ""
+ sqlite3_finalize($stmt)
give copied
= async-after-deallocate()
@allocate
- defer { $buffer.deallocate() }
DispatchQueue.<<global() ~ main>>.async {
    + defer { $buffer.deallocate() }
    * self.header = Array(UnsafeBufferPointer(start: $buffer, count: $cap))
}
= unmanaged-after-release() -> String
let box = Unmanaged.passRetained(NSMutableString(string: $x))
- box.release()
* let copied = box.takeUnretainedValue().<<uppercased ~ lowercased>>
+ box.release()
give copied
"""

_DOUBLE_FREE = r"""
= defer-and-deallocate()
@allocate
defer { $buffer.deallocate() }
self.header = Array(UnsafeBufferPointer(start: $buffer, count: $cap))
if <<self.$flag ~ self.$counter > $small>> {
    ! $buffer.deallocate()
    + <<$buffer.update(repeating: 0, count: $cap) ~ $buffer.pointee = 0 ~ >>
    $exit
}
= branch-free-twice()
require let $buffer = strdup($x)
if <<strlen($buffer) > $cap ~ $buffer.pointee == 0 ~ puts($buffer) < 0>> {
    free($buffer)
    + $exit
    - <<self.$counter += 1 ~ print("$Noun $event") ~ self.$flag = false>>
}
* free($buffer)
= catch-frees-again()
@allocate
do {
    let copied = Data(bytes: $buffer, count: $cap)
    - $buffer.deallocate()
    try copied.write(to: URL(fileURLWithPath: "$dir/$word.$ext"))
    + $buffer.deallocate()
} catch {
    * $buffer.deallocate()
    self.lastError = error
}
= alias-freed-twice()
require let $buffer = strdup($x)
! let second = <<$buffer ~ UnsafeMutableRawPointer($buffer) ~ UnsafeMutablePointer(mutating: $buffer)>>
+ let second = <<strdup($buffer) ~ malloc($cap)>>
self.lastNumber = strlen($buffer)
free($buffer)
* free(second)
= data-no-copy() -> String
require let $buffer = calloc($cap, 1)
* defer { free($buffer) }
! let wrapped = Data(bytesNoCopy: $buffer, count: $cap, deallocator: .free)
+ let wrapped = <<Data(bytesNoCopy: $buffer, count: $cap, deallocator: .none) ~ Data(bytes: $buffer, count: $cap)>>
give wrapped.base64EncodedString()
= free-in-loop()
- let $buffer = <<malloc($cap) ~ calloc($cap, 1)>>
for turn in 0..<$small {
    + let $buffer = <<malloc($cap) ~ calloc($cap, 1)>>
    self.lastNumber = turn
    * free($buffer)
}
= realloc-then-free()
require let $buffer = malloc($cap)
if let grown = realloc($buffer, $cap * $small) {
    memset(grown, 0, $cap)
    free(grown)
+ } else {
    + free($buffer)
}
! free($buffer)
= unmanaged-over-release()
let box = Unmanaged.passRetained(NSMutableString(string: $x))
! self.lastNumber = box.takeRetainedValue().length
+ self.lastNumber = box.takeUnretainedValue().length
* box.release()
= optional-pointer-reset()
var $buffer: UnsafeMutableRawPointer? = malloc($cap)
if self.$flag {
    free($buffer)
    + $buffer = nil
    - self.<<owner = nil ~ $counter = 0>>
}
* <<free($buffer) ~ if $buffer != nil { free($buffer) }>>
"""

TEMPLATES = {416: _USE_AFTER_FREE, 415: _DOUBLE_FREE}
