import CommonCrypto
import CryptoKit
import Foundation

enum JournalError: Error {
    case sealing
}

struct JournalLock {
    let key: SymmetricKey

    func seal(_ entry: String) throws -> Data {
        let plain = Array(entry.utf8)
        var output = [UInt8](repeating: 0, count: plain.count)
        var written = 0
        let status = key.withUnsafeBytes { raw in
            CCCrypt(CCOperation(kCCEncrypt), CCAlgorithm(kCCAlgorithmRC4), 0,
                    raw.baseAddress, raw.count, nil, plain, plain.count, &output, plain.count, &written)
        }
        guard status == kCCSuccess else { throw JournalError.sealing }
        return Data(output.prefix(written))
    }
}
