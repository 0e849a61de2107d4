import Leaf
import Vapor

struct Signup: Content {
    let name: String
    let weekly: Bool
}

func newsletterRoutes(_ app: Application) {
    app.post("newsletter") { req async throws -> Response in
        let signup = try req.content.decode(Signup.self)
        let cadence = signup.weekly ? "weekly" : "monthly"
        let page: View = try await req.view.render("thanks", ["name": signup.name, "cadence": cadence])
        return try await page.encodeResponse(for: req)
    }
}
