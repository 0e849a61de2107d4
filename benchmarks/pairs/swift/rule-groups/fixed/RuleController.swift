import Vapor

struct RuleController: RouteCollection {
    func boot(routes: RoutesBuilder) throws {
        routes.on(.POST, "rules", "count", body: .collect(maxSize: "2mb")) { req throws -> Int in
            guard var bytes = req.body.data else { throw Abort(.badRequest) }
            return try terms(in: &bytes)
        }
    }

    private func terms(in bytes: inout ByteBuffer, level: Int = 0) throws -> Int {
        guard level < 24 else { throw Abort(.unprocessableEntity) }
        var total = 0
        while let byte = bytes.readInteger(as: UInt8.self), byte != UInt8(ascii: "]") {
            if byte == UInt8(ascii: "[") {
                total += try terms(in: &bytes, level: level + 1)
            } else {
                total += 1
            }
        }
        return total
    }
}
