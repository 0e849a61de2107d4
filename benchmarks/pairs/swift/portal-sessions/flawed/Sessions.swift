import Vapor

func configureSessions(_ app: Application) {
    app.sessions.configuration.cookieName = "portal_session"
    app.sessions.configuration.cookieFactory = { id in
        HTTPCookies.Value(
            string: id.string,
            maxAge: 3600,
            path: "/",
            isSecure: false,
            isHTTPOnly: true,
            sameSite: .lax
        )
    }
    app.middleware.use(app.sessions.middleware)
}
