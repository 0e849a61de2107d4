import Vapor

func quoteRoutes(_ app: Application) {
    app.get("quote") { req throws -> Int in
        let seats = try req.query.get(Int.self, at: "seats")
        guard seats > 0, let total = Plan.team.annualCents(seats: seats) else {
            throw Abort(.badRequest)
        }
        return total
    }
}
