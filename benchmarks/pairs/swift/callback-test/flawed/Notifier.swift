import Vapor

struct Notifier {
    let client: Client

    func ping(_ endpoint: String) async throws -> HTTPStatus {
        let reply = try await client.post(URI(string: endpoint)) { request in
            try request.content.encode(["event": "ping"])
        }
        return reply.status
    }
}
