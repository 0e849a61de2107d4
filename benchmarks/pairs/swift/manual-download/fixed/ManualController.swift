import Vapor

struct ManualController: RouteCollection {
    let directory: URL

    func boot(routes: RoutesBuilder) throws {
        routes.get("manuals", use: download)
    }

    func download(req: Request) throws -> Response {
        let name = try req.query.get(String.self, at: "file")
        let file = directory.appendingPathComponent(name).standardizedFileURL
        guard file.path.hasPrefix(directory.standardizedFileURL.path + "/") else {
            throw Abort(.notFound)
        }
        let bytes = try Data(contentsOf: file)
        return Response(status: .ok, headers: ["Content-Type": "application/pdf"], body: .init(data: bytes))
    }
}
