import Foundation

struct TileCache {
    let root = NSHomeDirectory() + "/Library/Caches/Tiles"

    func evict(region: String) throws {
        try FileManager.default.removeItem(atPath: root + "/" + region)
    }
}
