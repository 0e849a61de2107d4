import Vapor

struct SignOutController: RouteCollection {
    func boot(routes: RoutesBuilder) throws {
        routes.post("sign-out", use: signOut)
    }

    func signOut(req: Request) -> Response {
        req.session.destroy()
        guard let next: String = req.query["next"] else {
            return req.redirect(to: "/")
        }
        let pages = ["shop": "/shop", "help": "/help", "login": "/login"]
        return req.redirect(to: pages[next] ?? "/")
    }
}
