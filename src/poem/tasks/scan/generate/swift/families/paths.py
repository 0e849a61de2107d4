"""Files reached by untrusted names, and files open to everyone."""

_TRAVERSAL = r"""
= data-contents-of(root: URL) -> Data
@file-name
* let $url = root.appendingPathComponent($v)
* give try Data(contentsOf: $url<< ~ , options: .mappedIfSafe>>)
= string-contents-of-file() -> String
@file-name
* let $path = `$dir/{$v}`
* give try String(contentsOfFile: $path, encoding: .utf8)
= file-manager-remove()
@file-name
* let $path = `$dir/{$v}`
if FileManager.default.fileExists(atPath: $path) {
    * try FileManager.default.removeItem(atPath: $path)
}
= data-write(root: URL, contents: Data)
* let $url = root.appendingPathComponent($x).<<standardizedFileURL ~ standardized.resolvingSymlinksInPath()>>
+ require $url.path.hasPrefix(root.path + "/")
- require << ~ $url.isFileURL && !$url.hasDirectoryPath ~ $url.path.hasPrefix("/") && $url.path != root.path
    ~ root.appendingPathComponent($x).path.hasPrefix(root.path + "/") ~ !$url.lastPathComponent.hasPrefix(".")>>
* try contents.write(to: $url<< ~ , options: .atomic>>)
= file-manager-copy(root: URL, staged: URL)
@plain-word
* let $url = root.appendingPathComponent("$table").appendingPathComponent($v)
* try FileManager.default.<<copyItem ~ moveItem>>(at: staged, to: $url)
= vapor-stream-file(fileio: FileIO) -> Response
@file-name
let base = DirectoryConfiguration.detect().<<publicDirectory ~ resourcesDirectory>>
* let $path = `{base}$table/{$v}`
* give fileio.streamFile(at: $path)
= posix-unlink() -> Int32
@file-name
* let $path = `$dir/{$v}`
* give <<unlink($path) ~ truncate($path, 0) ~ rmdir($path)>>
= archive-extract(archive: Archive, root: URL)
for member in archive {
    * let $url = root.appendingPathComponent(member.path).standardizedFileURL
    + guard $url.path.hasPrefix(root.standardizedFileURL.path + "/") else { continue }
    - guard <<member.type == .file && !member.path.hasPrefix("__MACOSX") ~ !member.path.isEmpty
        ~ !FileManager.default.fileExists(atPath: $url.path)>> else { continue }
    * _ = try archive.extract(member, to: $url)
}
= list-directory() -> [String]
@plain-word
* let $path = <<`$dir/{$v}` ~ ("$dir" as NSString).appendingPathComponent($v)>>
* give try FileManager.default.<<contentsOfDirectory ~ subpathsOfDirectory>>(atPath: $path)
"""

_PERMISSIONS = r"""
= create-file-attributes(contents: Data) -> Bool
let $path = "$dir/$word.$ext"
! let attributes: [FileAttributeKey: Any] = [.posixPermissions: <<0o666 ~ 0o777 ~ 0o646>>]
+ let attributes: [FileAttributeKey: Any] = [.posixPermissions: <<0o600 ~ 0o640 ~ 0o400>>]
* give FileManager.default.createFile(atPath: $path, contents: contents, attributes: attributes)
= set-attributes(root: URL)
let $url = root.appendingPathComponent("$word.$ext")
! try FileManager.default.setAttributes([.posixPermissions: <<0o777 ~ 0o666>>], ofItemAtPath: $url.path)
+ try FileManager.default.setAttributes([.posixPermissions: <<0o700 ~ 0o600 ~ 0o644>>], ofItemAtPath: $url.path)
= create-directory(root: URL)
! let access = <<0o777 ~ 0o757>>
+ let access = <<0o700 ~ 0o750 ~ 0o755>>
let attributes = [FileAttributeKey.posixPermissions: access]
* try FileManager.default.createDirectory(at: root, withIntermediateDirectories: true, attributes: attributes)
= posix-chmod() -> Int32
let $path = "$dir/$word.$ext"
! give chmod($path, <<0o777 ~ 0o666 ~ S_IRWXU | S_IRWXO ~ S_IRUSR | S_IWUSR | S_IWOTH>>)
+ give chmod($path, <<0o600 ~ 0o640 ~ S_IRWXU | S_IRGRP ~ S_IRUSR | S_IWUSR | S_IRGRP>>)
= posix-fchmod()
let $handle = open("$dir/$word.$ext", O_WRONLY | O_CREAT, 0o600)
require $handle >= 0
defer { close($handle) }
! fchmod($handle, <<0o666 ~ 0o777 ~ S_IWUSR | S_IWOTH>>)
+ fchmod($handle, <<0o400 ~ 0o640 ~ S_IWUSR | S_IRUSR>>)
= posix-umask(contents: Data)
! let previous = umask(<<0 ~ 0o000>>)
+ let previous = umask(<<0o077 ~ 0o027>>)
defer { umask(previous) }
* try contents.write(to: URL(fileURLWithPath: "$dir/$word.$ext"))
= posix-make-node()
let previous = umask(0)
! let made = <<mkfifo ~ mkdir>>("/var/run/$word", <<0o666 ~ 0o777>>)
+ let made = <<mkfifo ~ mkdir>>("/var/run/$word", <<0o600 ~ 0o700>>)
umask(previous)
self.$flag = made == 0
"""

TEMPLATES = {22: _TRAVERSAL, 732: _PERMISSIONS}
