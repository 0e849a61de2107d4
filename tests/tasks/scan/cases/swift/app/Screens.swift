import SwiftUI
import UIKit
import WebKit

final class NotesController: UIViewController, WKScriptMessageHandler {
    @IBOutlet weak var searchField: UITextField!
    private let webView = WKWebView()
    private lazy var store = NoteStore()

    @IBAction func searchBad89(_ sender: UIButton) {
        store.search(searchField.text ?? "")
    }

    @IBAction func searchOk(_ sender: UIButton) {
        store.searchBound(searchField.text ?? "")
    }

    func filterBad943() -> NSPredicate {
        NSPredicate(format: "title CONTAINS '\(searchField.text!)'")
    }

    func filterOk() -> NSPredicate {
        NSPredicate(format: "title CONTAINS %@", searchField.text!)
    }

    func bridgeBad94(_ message: WKScriptMessage) {
        guard let body = message.body as? [String: Any], let name = body["name"] as? String else { return }
        DispatchQueue.main.async { [weak self] in
            self?.webView.evaluateJavaScript("greet('\(name)')", completionHandler: nil)
        }
    }

    func bridgeOk(_ message: WKScriptMessage) {
        guard let body = message.body as? [String: Any], let name = body["name"] as? String else { return }
        webView.callAsyncJavaScript("greet(name)", arguments: ["name": name], in: nil, in: .page)
    }

    func bridgeAsJSONOk(_ message: WKScriptMessage) throws {
        guard let name = message.body as? String else { return }
        let literal = String(data: try JSONEncoder().encode(name), encoding: .utf8)!
        webView.evaluateJavaScript("greet(\(literal))")
    }

    func commentBad79(from url: URL) {
        URLSession.shared.dataTask(with: url) { data, _, _ in
            guard let data, let comment = try? JSONDecoder().decode(Comment.self, from: data) else { return }
            self.webView.loadHTMLString("<p>\(comment.text)</p>", baseURL: nil)
        }.resume()
    }

    func commentOk(from url: URL) async throws {
        let (data, _) = try await URLSession.shared.data(from: url)
        let comment = try JSONDecoder().decode(Comment.self, from: data)
        webView.loadHTMLString("<p>\(comment.likes) likes</p>", baseURL: nil)
        _ = try await URLSession.shared.data(from: comment.avatar)
    }

    func pasteBad502() -> Any? {
        guard let data = UIPasteboard.general.data(forPasteboardType: "com.example.note") else { return nil }
        return NSKeyedUnarchiver.unarchiveObject(with: data)
    }

    func pasteOk() throws -> Any? {
        guard let data = UIPasteboard.general.data(forPasteboardType: "com.example.note") else { return nil }
        return try NSKeyedUnarchiver.unarchivedObject(ofClass: NSString.self, from: data)
    }

    func logBad134() {
        NSLog("Searched for " + (searchField.text ?? ""))
    }

    func logOk() {
        NSLog("Searched for %@", searchField.text ?? "")
    }
}

struct Comment: Decodable {
    let text: String
    let likes: Int
    let avatar: URL
}

enum Link {
    case export(name: String)
    case home
}

class AppDelegate: UIResponder, UIApplicationDelegate {
    let store = NoteStore()

    func application(_ app: UIApplication, open url: URL, options: [UIApplication.OpenURLOptionsKey: Any] = [:]) -> Bool {
        let items = URLComponents(url: url, resolvingAgainstBaseURL: false)?.queryItems ?? []
        guard let value = items.first(where: { $0.name == "value" })?.value else { return false }
        followBad22(.export(name: value))
        followOk(.export(name: value))
        browseBad601(value)
        browseOk(value)
        return true
    }

    func followBad22(_ link: Link) {
        switch link {
        case .export(let name): store.remove(name)
        case .home: break
        }
    }

    func followOk(_ link: Link) {
        if case let .export(name) = link {
            store.remove(URL(fileURLWithPath: name).lastPathComponent)
        }
    }

    func browseBad601(_ address: String) {
        if let url = URL(string: address) { UIApplication.shared.open(url) }
    }

    func browseOk(_ address: String) {
        guard let url = URL(string: address), url.scheme == "https", url.host?.lowercased() == "example.com" else { return }
        UIApplication.shared.open(url)
    }
}

func linksBad89(_ view: some View, store: NoteStore) -> some View {
    view.onOpenURL { url in store.tagged(url.lastPathComponent) }
}
