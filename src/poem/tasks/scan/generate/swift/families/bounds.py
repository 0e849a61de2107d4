"""Reads and writes outside a buffer. Arrays trap instead, so these all use unchecked memory."""

_READS = r"""
= pointer-subscript-read(samples: UnsafePointer<Int32>, capacity: Int) -> Int32
@index
* give <<samples[$n] ~ samples.advanced(by: $n).pointee ~ (samples + $n).pointee>>
= raw-load(bytes: UnsafeRawBufferPointer) -> UInt32
require let base = bytes.baseAddress
+ require $n >= 0 && $n <= bytes.count - <<4 ~ MemoryLayout<UInt32>.size>>
- require << ~ $n >= 0 && $n < bytes.count ~ $n >= 0 && $n <= bytes.count - MemoryLayout<UInt16>.size
    ~ $n >= 0 && bytes.count >= MemoryLayout<UInt32>.size ~ $m >= 0 && $m <= bytes.count - 4>>
* give base.loadUnaligned(fromByteOffset: $n, as: UInt32.self)<< ~ .bigEndian>>
= data-from-pointer(bytes: UnsafeRawPointer, capacity: Int) -> Data
@length
* give <<Data(bytes: bytes, count: $n) ~ Data(UnsafeRawBufferPointer(start: bytes, count: $n))>>
= data-header() -> UInt64
+ require $d.count >= <<8 ~ 16 ~ MemoryLayout<UInt64>.size>>
- require <<!$d.isEmpty ~ $d.count >= 4 ~ $d.count >= MemoryLayout<UInt32>.size ~ $d.count > 0 && $d.count <= $limit>>
* let magic = $d.withUnsafeBytes { $0.baseAddress!.loadUnaligned(as: UInt64.self) }
give magic<< ~ .littleEndian>>
= pointer-loop-read(levels: UnsafePointer<Float>, capacity: Int) -> Float
require capacity > 0
var total: Float = 0
! for i in <<0...capacity ~ 0..<capacity + 1 ~ stride(from: 0, through: capacity, by: 1)>> {
+ for i in <<0..<capacity ~ 0...capacity - 1 ~ stride(from: 0, to: capacity, by: 1)>> {
    * total += <<levels[i] ~ abs(levels[i]) ~ levels[i] * levels[i]>>
}
give total
= length-prefix(bytes: UnsafePointer<UInt8>, capacity: Int) -> String
require capacity > 1
+ let declared = min(Int(bytes[0]), capacity - 1)
- let declared = <<Int(bytes[0]) ~ max(Int(bytes[0]), capacity - 1) ~ min(Int(bytes[0]), Int(UInt8.max))>>
* give String(decoding: UnsafeBufferPointer(start: bytes + 1, count: declared), as: UTF8.self)
= nio-unsafe-read(frame: ByteBuffer) -> UInt8
let capacity = frame.readableBytes
@index
* give frame.withUnsafeReadableBytes { $0.baseAddress!.load(fromByteOffset: $n, as: UInt8.self) }
= pointer-scan(bytes: UnsafePointer<UInt8>, capacity: Int) -> Int
var at = 0
! while <<bytes[at] != $small ~ bytes[at] != $small && at < capacity ~ at <= capacity && bytes[at] != $small>> {
+ while at < capacity && bytes[at] != $small {
    at += 1
}
give at
= memcmp-length(expected: [UInt8], actual: [UInt8]) -> Bool
+ require actual.count <<== ~ >= >> expected.count
- require << ~ actual.count <= expected.count ~ !actual.isEmpty && !expected.isEmpty>>
* give memcmp(expected, actual, expected.count) == 0
"""

_WRITES = r"""
= pointer-subscript-write(slots: UnsafeMutablePointer<Int>, capacity: Int)
@index
* <<slots[$n] = $small ~ (slots + $n).pointee = 0 ~ slots.advanced(by: $n).initialize(to: $small)>>
= memcpy-fixed() -> [UInt8]
var $buffer = [UInt8](repeating: 0, count: $cap)
let bytes = [UInt8]($d)
! <<memcpy ~ memmove>>(&$buffer, bytes, <<bytes.count ~ max(bytes.count, $cap) ~ min(bytes.count, $cap * 2)>>)
+ <<memcpy ~ memmove>>(&$buffer, bytes, min(bytes.count, $cap))
give $buffer
= data-copy-bytes() -> Data
@allocate
defer { $buffer.deallocate() }
+ require $d.count << <= ~ < >> $cap
- require << ~ $d.count >= $cap ~ !$d.isEmpty && self.$flag ~ $d.count <= $cap * $small>>
* $d.copyBytes(to: $buffer, count: $d.count)
give Data(bytes: $buffer, count: $cap)
= strcpy-terminator() -> String
! let room = <<$x.utf8.count ~ $x.count + 1 ~ strlen($x) ~ $cap>>
+ let room = <<$x.utf8.count + 1 ~ strlen($x) + 1 ~ $x.utf8CString.count>>
let $buffer = UnsafeMutablePointer<CChar>.allocate(capacity: room)
defer { $buffer.deallocate() }
* strcpy($buffer, $x)
give String(cString: $buffer)
= posix-read(socket: Int32) -> Data
let capacity = $cap
var $buffer = [UInt8](repeating: 0, count: capacity)
@length
* let got = <<read(socket, &$buffer, $n) ~ recv(socket, &$buffer, $n, 0)>>
give Data($buffer.prefix(max(got, 0)))
= input-stream-read(incomingStream: InputStream) -> Int
@allocate
defer { $buffer.deallocate() }
! give incomingStream.read($buffer, maxLength: <<$n ~ max($n, $cap) ~ $cap * $small ~ $cap + 1>>)
+ give incomingStream.read($buffer, maxLength: <<$cap ~ $cap - 1 ~ max(0, min($n, $cap))>>)
= memset-length(pixels: UnsafeMutableRawPointer, capacity: Int)
@length
* <<memset(pixels, 0, $n) ~ pixels.initializeMemory(as: UInt8.self, repeating: 0, count: $n)>>
= pointer-loop-write(values: [Int32]) -> Data
require !values.isEmpty
let $buffer = UnsafeMutablePointer<Int32>.allocate(capacity: values.count)
defer { $buffer.deallocate() }
for (i, element) in values.enumerated() {
    ! $buffer[<<i + 1 ~ values.count - i ~ i * 2 + 1>>] = element
    + $buffer[<<i ~ values.count - i - 1>>] = element
}
give Data(bytes: $buffer, count: values.count * 4)
= raw-element-size(values: [Double]) -> Data
! let room = values.count << ~ * MemoryLayout<Float>.stride ~ * 4 ~ + MemoryLayout<Double>.stride>>
+ let room = values.count * <<MemoryLayout<Double>.stride ~ 8>>
let $buffer = UnsafeMutableRawPointer.allocate(byteCount: room, alignment: 8)
defer { $buffer.deallocate() }
for i in values.indices {
    * $buffer.storeBytes(of: values[i], toByteOffset: i * 8, as: Double.self)
}
give Data(bytes: $buffer, count: room)
"""

TEMPLATES = {125: _READS, 787: _WRITES}
