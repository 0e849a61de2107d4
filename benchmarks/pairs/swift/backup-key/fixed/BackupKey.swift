import CryptoKit
import Foundation
import Security

struct BackupKey {
    let key: SymmetricKey
    let created: Date

    static func make() throws -> BackupKey {
        let size = 32
        var bytes = [UInt8](repeating: 0, count: size)
        let status = SecRandomCopyBytes(kSecRandomDefault, size, &bytes)
        guard status == errSecSuccess else {
            throw NSError(domain: NSOSStatusErrorDomain, code: Int(status))
        }
        return BackupKey(key: SymmetricKey(data: bytes), created: Date())
    }
}
