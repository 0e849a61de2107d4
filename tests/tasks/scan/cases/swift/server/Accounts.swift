import Fluent
import SQLKit
import Vapor

struct Search: Content {
    let term: String
    let page: Int
    let owner: UUID
    let order: Order
}

enum Order: String, Codable {
    case name, created
}

struct AccountController: RouteCollection {
    let sortable: Set<String> = ["name", "created"]

    func findBad89(req: Request) async throws -> [Account] {
        let name = try req.query.get(String.self, at: "name")
        guard let sql = req.db as? SQLDatabase else { throw Abort(.internalServerError) }
        return try await sql.raw("SELECT * FROM accounts WHERE name = '\(unsafeRaw: name)'").all(decoding: Account.self)
    }

    func findOk(req: Request) async throws -> [Account] {
        let name = try req.query.get(String.self, at: "name")
        guard let sql = req.db as? SQLDatabase else { throw Abort(.internalServerError) }
        return try await sql.raw("SELECT * FROM accounts WHERE name = \(bind: name)").all(decoding: Account.self)
    }

    func searchBad89(req: Request) async throws -> [Account] {
        let search = try req.content.decode(Search.self)
        return try await AccountStore(sql: req.db as! SQLDatabase).matching("name LIKE '%\(search.term)%'")
    }

    func searchOk(req: Request) async throws -> [Account] {
        let search = try req.content.decode(Search.self)
        let clause = "owner = '\(search.owner)' ORDER BY \(search.order.rawValue) OFFSET \(search.page)"
        return try await AccountStore(sql: req.db as! SQLDatabase).matching(clause)
    }

    func sortBad89(req: Request, sql: SQLDatabase) async throws {
        let column: String = req.query["sort"] ?? "name"
        var text = "SELECT * FROM accounts"
        if !column.isEmpty { text.append(" ORDER BY \(column)") }
        try await sql.raw(SQLQueryString(text)).run()
    }

    func sortOk(req: Request, sql: SQLDatabase) async throws {
        let column: String = req.query["sort"] ?? "name"
        guard sortable.contains(column) else { throw Abort(.badRequest) }
        try await sql.raw("SELECT * FROM accounts ORDER BY \(unsafeRaw: column)").run()
    }

    func sortByCaseOk(req: Request, sql: SQLDatabase) async throws {
        let order = Order(rawValue: req.query["sort"] ?? "") ?? .name
        let limit = req.query[Int.self, at: "limit"] ?? 10
        try await sql.raw("SELECT * FROM accounts ORDER BY \(unsafeRaw: order.rawValue) LIMIT \(unsafeRaw: String(limit))").run()
    }

    func sortByTableOk(req: Request, sql: SQLDatabase) async throws {
        let columns = ["name": "a.name", "age": "a.born"]
        guard let key = req.query[String.self, at: "sort"], let column = columns[key] else { return }
        try await sql.raw("SELECT * FROM accounts a ORDER BY \(unsafeRaw: column)").run()
    }

    func removeOk(req: Request, sql: SQLDatabase) async throws {
        guard let id = req.parameters.get("id", as: UUID.self) else { throw Abort(.badRequest) }
        try await sql.raw(SQLQueryString("DELETE FROM accounts WHERE id = '\(id)'")).run()
    }

    func filtersBad89(req: Request, sql: SQLDatabase) async throws {
        let tags = try req.query.get([String].self, at: "tags")
        let listed = tags.map { "'\($0)'" }.joined(separator: ", ")
        try await sql.raw(SQLQueryString("SELECT * FROM accounts WHERE tag IN (\(listed))")).run()
    }

    func filtersOk(req: Request, sql: SQLDatabase) async throws {
        let tags = try req.query.get([String].self, at: "tags")
        let listed = tags.map { _ in "?" }.joined(separator: ", ")
        try await sql.raw(SQLQueryString("SELECT * FROM accounts WHERE tag IN (\(listed))")).run()
    }

    func loginBad601(req: Request) -> Response {
        req.redirect(to: req.query["next"] ?? "/")
    }

    func loginOk(req: Request) -> Response {
        let next: String = req.query["next"] ?? "/"
        guard next.hasPrefix("/"), !next.hasPrefix("//"), !next.contains("\\") else { return req.redirect(to: "/") }
        return req.redirect(to: next)
    }

    func profileOk(req: Request) throws -> Response {
        req.redirect(to: "/accounts/\(try req.parameters.require("name"))")
    }

    func rememberBad614(token: String, response: Response) {
        response.cookies["session"] = HTTPCookies.Value(string: token, maxAge: 3600, isHTTPOnly: true)
    }

    func rememberPlainlyBad614(token: String, response: Response) {
        response.cookies["session"] = .init(string: token, isSecure: false, isHTTPOnly: true)
    }

    func rememberOk(token: String, response: Response) {
        response.cookies["session"] = HTTPCookies.Value(string: token, isSecure: true, isHTTPOnly: true)
    }

    func rememberLaterOk(token: String, response: Response) {
        var cookie = HTTPCookies.Value(string: token)
        cookie.isSecure = true
        response.cookies["session"] = cookie
    }
}

func signersBad798(_ app: Application) {
    app.jwt.signers.use(.hs256(key: "correct-horse-battery"))
}

func signersOk(_ app: Application) throws {
    guard let key = Environment.get("JWT_KEY") else { throw Abort(.internalServerError) }
    app.jwt.signers.use(.hs256(key: key))
}
