import Vapor

func trackingRoutes(_ app: Application) {
    app.get("track") { req throws -> Response in
        let number = try req.query.get(UInt64.self, at: "order")
        return Page(heading: "Order \(number)", detail: "Tracking updates appear here.").response()
    }
}
