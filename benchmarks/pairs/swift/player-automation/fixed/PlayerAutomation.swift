import AppKit

final class PlayerAutomation: NSObject, NSApplicationDelegate {
    func application(_ application: NSApplication, open urls: [URL]) {
        for link in urls where link.host == "volume" {
            setVolume(link.lastPathComponent)
        }
    }

    private func setVolume(_ level: String) {
        guard let percent = Int(level), (0...100).contains(percent) else { return }
        let source = "set volume output volume \(percent)"
        var failure: NSDictionary?
        NSAppleScript(source: source)?.executeAndReturnError(&failure)
        if failure != nil {
            NSSound.beep()
        }
    }
}
