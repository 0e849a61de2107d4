import WebKit

final class AttachmentBridge: NSObject, WKScriptMessageHandler {
    private let folder = URL.documentsDirectory.appendingPathComponent("Attachments")

    func userContentController(_ controller: WKUserContentController, didReceive message: WKScriptMessage) {
        guard let body = message.body as? [String: String],
              let name = body["name"], let text = body["text"] else { return }
        do {
            try store(Data(text.utf8), as: name)
        } catch {
            NSLog("attachment was not saved")
        }
    }

    private func store(_ data: Data, as name: String) throws {
        try data.write(to: folder.appendingPathComponent(name), options: [.atomic, .completeFileProtection])
    }
}
