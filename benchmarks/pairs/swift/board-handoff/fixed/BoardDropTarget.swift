import AppKit

final class BoardDropTarget: NSView {
    var labels: [String] = []

    override func performDragOperation(_ sender: NSDraggingInfo) -> Bool {
        let type = NSPasteboard.PasteboardType("com.example.board.labels")
        guard let data = sender.draggingPasteboard.data(forType: type),
              let dropped = try? BoardArchive.labels(from: data) else { return false }
        labels += dropped
        return true
    }
}
