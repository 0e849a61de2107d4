import Vapor

struct RuleController: RouteCollection {
    func boot(routes: RoutesBuilder) throws {
        routes.on(.POST, "rules", "count", body: .collect(maxSize: "2mb")) { req throws -> Int in
            guard var bytes = req.body.data else { throw Abort(.badRequest) }
            return try terms(in: &bytes)
        }
    }

    private func terms(in bytes: inout ByteBuffer) throws -> Int {
        var total = 0
        while let byte = bytes.readInteger(as: UInt8.self), byte != UInt8(ascii: "]") {
            if byte == UInt8(ascii: "[") {
                total += try terms(in: &bytes)
            } else {
                total += 1
            }
        }
        return total
    }
}
