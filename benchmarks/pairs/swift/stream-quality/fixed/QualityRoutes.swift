import Vapor

struct Rendition: Content {
    let height: Int
    let kilobits: Int
}

func qualityRoutes(_ app: Application) {
    let ladder = [Rendition(height: 360, kilobits: 800),
                  Rendition(height: 720, kilobits: 2800),
                  Rendition(height: 1080, kilobits: 5000)]

    app.get("renditions", ":level") { req throws -> Rendition in
        let level = try req.parameters.require("level", as: Int.self)
        guard ladder.indices.contains(level) else { throw Abort(.notFound) }
        return ladder[level]
    }
}
