import Foundation
import Security

struct MailboxAccount {
    let server: String
    let port: Int

    func remember(user: String, password: String) -> Bool {
        let defaults = UserDefaults.standard
        defaults.set(server, forKey: "mailbox.server")
        defaults.set(port, forKey: "mailbox.port")
        defaults.set(user, forKey: "mailbox.user")
        let item: [CFString: Any] = [
            kSecClass: kSecClassInternetPassword,
            kSecAttrServer: server,
            kSecAttrAccount: user,
            kSecAttrAccessible: kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
            kSecValueData: Data(password.utf8),
        ]
        return SecItemAdd(item as CFDictionary, nil) == errSecSuccess
    }
}
