import UIKit
import WebKit

final class ReviewCard: UIViewController {
    struct Review: Decodable { let comment: String }

    private let webView = WKWebView()
    private let site = URL(string: "https://shop.example.com")!

    func showLatest() async throws {
        let (data, _) = try await URLSession.shared.data(from: site.appendingPathComponent("reviews/latest"))
        let review = try JSONDecoder().decode(Review.self, from: data)
        webView.loadHTMLString(markup(for: review.comment), baseURL: site)
    }

    private func markup(for comment: String) -> String {
        let text = comment.trimmingCharacters(in: .whitespacesAndNewlines)
            .replacingOccurrences(of: "&", with: "&amp;", options: .literal)
            .replacingOccurrences(of: "<", with: "&lt;", options: .literal)
            .replacingOccurrences(of: ">", with: "&gt;", options: .literal)
        return "<html><body><blockquote>\(text)</blockquote></body></html>"
    }
}
