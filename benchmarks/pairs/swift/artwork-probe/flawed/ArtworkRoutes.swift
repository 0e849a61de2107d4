import Vapor

struct ArtworkRequest: Content {
    let source: String
}

struct ArtworkInfo: Content {
    let reachable: Bool
    let bytes: Int
}

func artworkRoutes(_ app: Application) {
    app.post("artwork", "probe") { req async throws -> ArtworkInfo in
        let input = try req.content.decode(ArtworkRequest.self)
        let reply = try await req.client.get(URI(string: input.source))
        return ArtworkInfo(reachable: reply.status == .ok, bytes: reply.body?.readableBytes ?? 0)
    }
}
