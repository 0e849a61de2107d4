import Fluent
import FluentPostgresDriver
import NIOSSL
import Vapor

public func configure(_ app: Application) throws {
    let tls = try NIOSSLContext(configuration: .makeClientConfiguration())
    guard let password = Environment.get("ORDERS_DB_PASSWORD") else {
        throw Abort(.internalServerError, reason: "database is not configured")
    }
    let settings = SQLPostgresConfiguration(
        hostname: "orders-db.example.com",
        username: "orders",
        password: password,
        database: "orders",
        tls: .require(tls)
    )
    app.databases.use(.postgres(configuration: settings), as: .psql)
}
