import CryptoKit
import Foundation

enum JournalError: Error {
    case sealing
}

struct JournalLock {
    let key: SymmetricKey

    func seal(_ entry: String) throws -> Data {
        let plain = Array(entry.utf8)
        guard let combined = try AES.GCM.seal(plain, using: key).combined else {
            throw JournalError.sealing
        }
        return combined
    }
}
