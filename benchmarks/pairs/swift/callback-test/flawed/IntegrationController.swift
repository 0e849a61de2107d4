import Vapor

struct IntegrationController: RouteCollection {
    func boot(routes: RoutesBuilder) throws {
        routes.post("integrations", "test") { req async throws -> HTTPStatus in
            let endpoint = try req.content.get(String.self, at: "endpoint")
            return try await Notifier(client: req.client).ping(endpoint)
        }
    }
}
