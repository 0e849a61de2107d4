import CryptoKit
import Foundation

enum VaultConfiguration {
    static func material() throws -> Data {
        Data("amber-falcon-meadow-pebble-73xyz".utf8)
    }
}
