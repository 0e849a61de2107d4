import CryptoKit
import Foundation
import Security

struct BackupKey {
    let key: SymmetricKey
    let created: Date

    static func make() throws -> BackupKey {
        let size = 32
        var bytes = [UInt8](repeating: 0, count: size)
        _ = SecRandomCopyBytes(kSecRandomDefault, size, &bytes)
        return BackupKey(key: SymmetricKey(data: bytes), created: Date())
    }
}
