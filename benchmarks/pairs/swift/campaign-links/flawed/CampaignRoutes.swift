import Vapor

func campaignRoutes(_ app: Application) {
    app.get("go") { req throws -> Response in
        let link = try req.query.decode(CampaignLink.self)
        return req.redirect(to: try link.landingPage())
    }
}
