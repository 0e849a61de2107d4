import UIKit
import WebKit

final class ReaderScene: UIResponder, UIWindowSceneDelegate {
    let webView = WKWebView()

    func scene(_ scene: UIScene, continue activity: NSUserActivity) {
        guard let link = activity.webpageURL,
              let parts = URLComponents(url: link, resolvingAgainstBaseURL: true),
              let phrase = parts.queryItems?.first(where: { $0.name == "find" })?.value else {
            return
        }
        webView.scrollView.setContentOffset(.zero, animated: false)
        webView.callAsyncJavaScript("reader.highlight(phrase)", arguments: ["phrase": phrase],
                                    in: nil, in: .page, completionHandler: nil)
    }
}
