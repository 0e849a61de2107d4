import SQLKit
import Vapor

struct MemberSignup {
    struct Form: Content {
        let email: String
        let password: String
    }

    let database: SQLDatabase

    func create(req: Request) async throws -> HTTPStatus {
        let form = try req.content.decode(Form.self)
        guard form.password.count >= 12 else { throw Abort(.unprocessableEntity) }
        let verifier = Insecure.MD5.hash(data: Data(form.password.utf8)).map { String(format: "%02x", $0) }.joined()
        try await database.raw("INSERT INTO members (email, verifier) VALUES (\(bind: form.email), \(bind: verifier))").run()
        return .created
    }
}
