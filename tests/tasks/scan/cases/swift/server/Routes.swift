import Vapor

struct Upload: Content {
    var file: File
}

struct Hook: Content {
    let address: String
}

func greetingBad79(_ app: Application) {
    app.get("hello") { req -> Response in
        let name = req.query[String.self, at: "name"] ?? "stranger"
        return Response(status: .ok, headers: ["Content-Type": "text/html"], body: .init(string: "<h1>\(name)</h1>"))
    }
}

func greetingOk(_ app: Application) {
    app.get("hello") { req -> Response in
        let name = req.query[String.self, at: "name"] ?? "stranger"
        return Pages.html("<h1>\(name.escapedForHTML)</h1>")
    }
}

func resultsBad79(req: Request) throws -> Response {
    Pages.html("Nothing matches " + (try req.query.get(String.self, at: "q")))
}

func resultsOk(req: Request) throws -> Response {
    Pages.html("Nothing matches " + escape(try req.query.get(String.self, at: "q")))
}

func echoOk(req: Request) throws -> Response {
    let text = try req.query.get(String.self, at: "q")
    return Response(status: .ok, headers: ["Content-Type": "text/plain"], body: .init(string: text))
}

func echoWithHeadersOk(req: Request) throws -> Response {
    var headers = HTTPHeaders()
    headers.contentType = .plainText
    return Response(status: .ok, headers: headers, body: .init(string: try req.query.get(String.self, at: "q")))
}

func templateOk(req: Request) async throws -> View {
    try await req.view.render("hello", ["name": req.query["name"] ?? ""])
}

func downloadBad22(routes: RoutesBuilder) {
    let files = routes.grouped("files")
    files.get(":name") { req async throws -> Response in
        let name = req.parameters.get("name")!
        return req.fileio.streamFile(at: req.application.directory.publicDirectory + name)
    }
}

func downloadOk(req: Request) throws -> Response {
    guard let name = req.parameters.get("name"), !name.contains(".."), !name.contains("/") else { throw Abort(.badRequest) }
    return req.fileio.streamFile(at: req.application.directory.publicDirectory + name)
}

func attachmentBad22(req: Request, storage: Storage) throws -> Data {
    try storage.read(req.parameters.require("name"))
}

func attachmentOk(req: Request, storage: Storage) throws -> Response {
    let name = try req.parameters.require("name")
    guard isPlainName(name) else { throw Abort(.badRequest) }
    return Response(body: .init(data: try storage.read(name)))
}

func uploadBad22(req: Request) async throws {
    let upload = try req.content.decode(Upload.self)
    try await req.fileio.writeFile(upload.file.data, at: "/srv/uploads/\(upload.file.filename)")
}

func uploadOk(req: Request) async throws {
    let upload = try req.content.decode(Upload.self)
    let name = (upload.file.filename as NSString).lastPathComponent
    try await req.fileio.writeFile(upload.file.data, at: "/srv/uploads/\(name)")
}

func checkedTooEarlyBad22(req: Request, root: URL) throws {
    let file = root.appendingPathComponent(try req.query.get(String.self, at: "path"))
    guard file.path.hasPrefix(root.path) else { throw Abort(.forbidden) }
    try FileManager.default.removeItem(at: file)
}

func checkedAfterNormalisingOk(req: Request, root: URL) throws {
    let file = root.appendingPathComponent(try req.query.get(String.self, at: "path")).standardizedFileURL
    guard file.path.hasPrefix(root.path + "/") else { throw Abort(.forbidden) }
    try FileManager.default.removeItem(at: file)
}

func hookBad918(req: Request) async throws -> HTTPStatus {
    let hook = try req.content.decode(Hook.self)
    return try await req.client.post(URI(string: hook.address)).status
}

func hookOk(req: Request) async throws -> HTTPStatus {
    let hook = try req.content.decode(Hook.self)
    guard let url = URL(string: hook.address), let host = url.host, ["hooks.example.com"].contains(host) else {
        throw Abort(.forbidden)
    }
    return try await req.client.post(URI(string: url.absoluteString)).status
}

func previewBad918(req: Request) async throws -> Int {
    guard let address = req.query[String.self, at: "url"], let url = URL(string: address), url.scheme == "https" else {
        throw Abort(.badRequest)
    }
    var request = URLRequest(url: url)
    request.httpMethod = "GET"
    let (data, _) = try await URLSession.shared.data(for: request)
    return data.count
}

func previewOk(req: Request) async throws -> Int {
    var components = URLComponents(string: "https://preview.example.com/v1")!
    components.queryItems = [URLQueryItem(name: "page", value: req.query["url"])]
    var request = URLRequest(url: components.url!)
    request.httpBody = Data(try req.query.get(String.self, at: "note").utf8)
    let (data, _) = try await URLSession.shared.data(for: request)
    return data.count
}

func weatherOk(req: Request) async throws -> ClientResponse {
    try await req.client.get("https://weather.example.com/cities/\(try req.parameters.require("city"))")
}

func nameBad113(req: Request, response: Response) throws {
    let name = try req.query.get(String.self, at: "name")
    response.headers.add(name: .contentDisposition, value: "attachment; filename=\(name)")
}

func nameOk(req: Request, response: Response) throws {
    let name = try req.query.get(String.self, at: "name").filter { $0.isLetter || $0.isNumber }
    response.headers.add(name: .contentDisposition, value: "attachment; filename=\(name)")
}

func planBad129(req: Request, plans: [String]) throws -> String {
    plans[try req.query.get(Int.self, at: "index")]
}

func planOk(req: Request, plans: [String]) throws -> String {
    let index = try req.query.get(Int.self, at: "index")
    guard plans.indices.contains(index) else { throw Abort(.notFound) }
    return plans[index]
}

func pagesBad369(req: Request, total: Int) throws -> Int {
    total / (try req.query.get(Int.self, at: "size"))
}

func pagesOk(req: Request, total: Int) throws -> Int {
    let size = try req.query.get(Int.self, at: "size")
    guard size > 0 else { throw Abort(.badRequest) }
    return total / size
}

func paddingBad789(req: Request) throws -> [UInt8] {
    [UInt8](repeating: 0, count: try req.query.get(Int.self, at: "size"))
}

func paddingOk(req: Request) throws -> [UInt8] {
    [UInt8](repeating: 0, count: min(try req.query.get(Int.self, at: "size"), 4096))
}

func clientBad295(_ app: Application) {
    var tls = TLSConfiguration.makeClientConfiguration()
    tls.certificateVerification = .none
    app.http.client.configuration.tlsConfiguration = tls
}

func clientOk(_ app: Application) {
    var tls = TLSConfiguration.makeClientConfiguration()
    tls.certificateVerification = .fullVerification
    app.http.client.configuration.tlsConfiguration = tls
}
