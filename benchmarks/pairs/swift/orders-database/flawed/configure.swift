import Fluent
import FluentPostgresDriver
import NIOSSL
import Vapor

public func configure(_ app: Application) throws {
    let tls = try NIOSSLContext(configuration: .makeClientConfiguration())
    let settings = SQLPostgresConfiguration(
        hostname: "orders-db.example.com",
        username: "orders",
        password: "violet-heron-basket-58",
        database: "orders",
        tls: .require(tls)
    )
    app.databases.use(.postgres(configuration: settings), as: .psql)
}
