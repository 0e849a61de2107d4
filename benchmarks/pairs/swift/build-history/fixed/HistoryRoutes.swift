import Vapor

func historyRoutes(_ app: Application) {
    app.get("history") { req async throws -> String in
        let author = try req.query.get(String.self, at: "author")
        return try await req.application.threadPool.runIfActive(eventLoop: req.eventLoop) {
            try Repository(path: "/srv/builds/app").commits(by: author)
        }.get()
    }
}
