import Foundation

enum BoardArchive {
    static func labels(from data: Data) throws -> [String] {
        let decoder = try NSKeyedUnarchiver(forReadingFrom: data)
        defer { decoder.finishDecoding() }
        return decoder.decodeObject(of: [NSArray.self, NSString.self], forKey: "labels") as? [String] ?? []
    }
}
