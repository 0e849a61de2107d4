import UIKit

final class PaletteReceiver: UIResponder, UIWindowSceneDelegate {
    var colors: [UIColor] = []

    func scene(_ scene: UIScene, openURLContexts contexts: Set<UIOpenURLContext>) {
        guard let link = contexts.first?.url,
              let encoded = link.fragment,
              let data = Data(base64Encoded: encoded) else { return }
        do {
            let shared = try NSKeyedUnarchiver.unarchiveTopLevelObjectWithData(data) as? [UIColor]
            colors = shared ?? []
        } catch {
            colors = []
        }
    }
}
