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
        return req.redirect(to: next)
    }
}
