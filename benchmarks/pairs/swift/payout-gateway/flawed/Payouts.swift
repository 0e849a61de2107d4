import Vapor

func configurePayouts(_ app: Application) {
    app.http.client.configuration.tlsConfiguration = Transport.gateway()

    app.get("payouts", "status") { req async throws -> HTTPStatus in
        try await req.client.get("https://gateway.example.com/v1/status").status
    }
}
