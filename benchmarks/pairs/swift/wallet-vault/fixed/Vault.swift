import CryptoKit
import Foundation

struct Vault {
    let location: URL

    func save(_ cards: Data) throws {
        let key = SymmetricKey(data: try VaultConfiguration.material())
        let box = try ChaChaPoly.seal(cards, using: key)
        try box.combined.write(to: location, options: [.atomic, .completeFileProtection])
    }
}
