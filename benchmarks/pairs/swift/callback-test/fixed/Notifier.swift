import Vapor

struct Notifier {
    let client: Client

    func ping(_ endpoint: String) async throws -> HTTPStatus {
        let partners = ["https://hooks.example.com/orders", "https://erp.example.org/events"]
        guard partners.contains(endpoint) else { throw Abort(.unprocessableEntity) }
        let reply = try await client.post(URI(string: endpoint)) { request in
            try request.content.encode(["event": "ping"])
        }
        return reply.status
    }
}
