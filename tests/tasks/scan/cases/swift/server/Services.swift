import SQLKit
import Vapor

struct AccountStore {
    let sql: SQLDatabase

    func matching(_ clause: String) async throws -> [Account] {
        try await sql.raw(SQLQueryString("SELECT * FROM accounts WHERE " + clause)).all(decoding: Account.self)
    }
}

protocol Storage {
    func read(_ name: String) throws -> Data
}

final class DiskStorage: Storage {
    private let root = URL(fileURLWithPath: "/srv/uploads")

    func read(_ name: String) throws -> Data {
        try Data(contentsOf: root.appendingPathComponent(name))
    }
}

enum Pages {
    static func html(_ content: String) -> Response {
        var headers = HTTPHeaders()
        headers.contentType = .html
        return Response(status: .ok, headers: headers, body: .init(string: "<html><body>\(content)</body></html>"))
    }
}

extension String {
    var escapedForHTML: String {
        self.replacingOccurrences(of: "&", with: "&amp;")
            .replacingOccurrences(of: "<", with: "&lt;")
            .replacingOccurrences(of: ">", with: "&gt;")
            .replacingOccurrences(of: "\"", with: "&quot;")
            .replacingOccurrences(of: "'", with: "&#39;")
    }
}

func escape(_ text: String) -> String {
    var out = ""
    for character in text {
        switch character {
        case "<": out += "&lt;"
        case ">": out += "&gt;"
        case "&": out += "&amp;"
        case "\"": out += "&quot;"
        default: out.append(character)
        }
    }
    return out
}

func isPlainName(_ name: String) -> Bool {
    !name.isEmpty && name.allSatisfy { $0.isLetter || $0.isNumber || $0 == "-" }
}
