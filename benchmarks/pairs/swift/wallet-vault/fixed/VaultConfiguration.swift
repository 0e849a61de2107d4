import CryptoKit
import Foundation
import Security

enum VaultConfiguration {
    static func material() throws -> Data {
        let query: [CFString: Any] = [kSecClass: kSecClassGenericPassword,
                                      kSecAttrService: "com.example.wallet.vault",
                                      kSecReturnData: true]
        var item: CFTypeRef?
        guard SecItemCopyMatching(query as CFDictionary, &item) == errSecSuccess,
              let data = item as? Data else { throw CocoaError(.fileReadNoPermission) }
        return data
    }
}
