import Foundation

enum BoardArchive {
    static func labels(from data: Data) throws -> [String] {
        let decoder = try NSKeyedUnarchiver(forReadingFrom: data)
        defer { decoder.finishDecoding() }
        decoder.requiresSecureCoding = false
        return decoder.decodeObject(forKey: "labels") as? [String] ?? []
    }
}
