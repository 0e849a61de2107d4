import Vapor

struct CampaignLink: Content {
    let target: String
    let campaign: Int

    func landingPage() throws -> String {
        guard var parts = URLComponents(string: target), parts.scheme == "https",
              let host = parts.host, host == "www.example.com", parts.user == nil else {
            throw Abort(.badRequest)
        }
        parts.queryItems = [URLQueryItem(name: "campaign", value: String(campaign))]
        return parts.string ?? "/"
    }
}
