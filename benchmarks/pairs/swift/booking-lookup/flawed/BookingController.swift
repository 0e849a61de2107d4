import SQLKit
import Vapor

struct BookingController: RouteCollection {
    struct Booking: Content {
        let id: Int
        let room: String
    }

    func boot(routes: RoutesBuilder) throws {
        routes.get("bookings", use: index)
    }

    let database: SQLDatabase

    func index(req: Request) async throws -> [Booking] {
        let guest = try req.query.get(String.self, at: "guest")
        return try await database
            .raw(SQLQueryString("SELECT id, room FROM bookings WHERE guest = '" + guest + "'"))
            .all(decoding: Booking.self)
    }
}
