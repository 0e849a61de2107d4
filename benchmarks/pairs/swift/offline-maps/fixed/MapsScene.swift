import UIKit

final class MapsScene: UIResponder, UIWindowSceneDelegate {
    private let cache = TileCache()

    func scene(_ scene: UIScene, openURLContexts contexts: Set<UIOpenURLContext>) {
        guard let link = contexts.first?.url, link.host == "refresh",
              let items = URLComponents(url: link, resolvingAgainstBaseURL: false)?.queryItems,
              let region = items.first(where: { $0.name == "region" })?.value else { return }
        do {
            try cache.evict(region: region)
        } catch {
            NSLog("region was not refreshed")
        }
    }
}
