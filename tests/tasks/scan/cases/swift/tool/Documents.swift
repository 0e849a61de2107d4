import Foundation
import ZIPFoundation

func feedBad611(_ data: Data) -> Bool {
    let parser = XMLParser(data: data)
    parser.shouldResolveExternalEntities = true
    return parser.parse()
}

func feedOk(_ data: Data) -> Bool {
    let parser = XMLParser(data: data)
    parser.shouldResolveExternalEntities = false
    return parser.parse()
}

func documentBad611(_ data: Data) throws -> XMLDocument {
    try XMLDocument(data: data, options: [.nodePreserveAll, .nodeLoadExternalEntitiesAlways])
}

func documentOk(_ data: Data) throws -> XMLDocument {
    try XMLDocument(data: data, options: .nodeLoadExternalEntitiesNever)
}

func userBad643(_ document: XMLDocument) throws -> [XMLNode] {
    try document.nodes(forXPath: "//user[@name='\(CommandLine.arguments[1])']")
}

func userOk(_ document: XMLDocument) throws -> [XMLNode] {
    try document.nodes(forXPath: "//user").filter { $0.stringValue == CommandLine.arguments[1] }
}

func restoreBad502(from file: URL) throws -> Any? {
    try NSKeyedUnarchiver.unarchiveTopLevelObjectWithData(Data(contentsOf: file))
}

func restoreOk(from file: URL) throws -> [String] {
    try JSONDecoder().decode([String].self, from: Data(contentsOf: file))
}

func unpackBad22(_ file: URL, into folder: URL) throws {
    let archive = try Archive(url: file, accessMode: .read)
    for entry in archive {
        _ = try archive.extract(entry, to: folder.appendingPathComponent(entry.path))
    }
}

func unpackOk(_ file: URL, into folder: URL) throws {
    let archive = try Archive(url: file, accessMode: .read)
    for entry in archive {
        let target = folder.appendingPathComponent(entry.path).standardized
        guard target.path.hasPrefix(folder.path + "/") else { continue }
        _ = try archive.extract(entry, to: target)
    }
}

func headerBad787(from file: URL, into buffer: UnsafeMutableRawPointer) throws {
    let bytes = [UInt8](try Data(contentsOf: file))
    memcpy(buffer, bytes, Int(bytes[0]))
}

func FP_headerOk(from file: URL, into buffer: UnsafeMutableRawPointer) throws {
    let bytes = [UInt8](try Data(contentsOf: file))
    let length = Int(bytes[0])
    guard length <= 16 else { return }
    memcpy(buffer, bytes, length)
}
