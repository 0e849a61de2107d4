import AppKit

final class AppDelegate: NSObject, NSApplicationDelegate {
    func application(_ application: NSApplication, open urls: [URL]) {
        guard let link = urls.first, link.host == "remind",
              let items = URLComponents(url: link, resolvingAgainstBaseURL: false)?.queryItems,
              let text = items.first(where: { $0.name == "text" })?.value else { return }

        let task = Process()
        task.executableURL = URL(fileURLWithPath: "/usr/bin/say")
        task.arguments = ["Reminder: \(text)"]
        do {
            try task.run()
        } catch {
            NSApp.presentError(error)
        }
    }
}
