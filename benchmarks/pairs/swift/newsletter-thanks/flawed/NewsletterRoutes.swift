import Vapor

struct Signup: Content {
    let name: String
    let weekly: Bool
}

func newsletterRoutes(_ app: Application) {
    app.post("newsletter") { req async throws -> Response in
        let signup = try req.content.decode(Signup.self)
        let cadence = signup.weekly ? "weekly" : "monthly"
        let page = "<!doctype html><h1>Thanks, \(signup.name)</h1><p>You will hear from us \(cadence).</p>"
        var headers = HTTPHeaders()
        headers.contentType = .html
        return Response(status: .ok, headers: headers, body: .init(string: page))
    }
}
