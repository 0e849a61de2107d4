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
        guard let asset = UUID(uuidString: input.source) else { throw Abort(.badRequest) }
        let reply = try await req.client.get(URI(string: "https://art.example.com/covers/\(asset.uuidString)"))
        return ArtworkInfo(reachable: reply.status == .ok, bytes: reply.body?.readableBytes ?? 0)
    }
}
