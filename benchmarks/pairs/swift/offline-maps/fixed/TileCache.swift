import Foundation

struct TileCache {
    let root = NSHomeDirectory() + "/Library/Caches/Tiles"

    func evict(region: String) throws {
        guard try FileManager.default.contentsOfDirectory(atPath: root).contains(region) else { return }
        try FileManager.default.removeItem(atPath: root + "/" + region)
    }
}
