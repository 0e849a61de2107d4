import Foundation

struct MailboxAccount {
    let server: String
    let port: Int

    func remember(user: String, password: String) -> Bool {
        let defaults = UserDefaults.standard
        defaults.set(server, forKey: "mailbox.server")
        defaults.set(port, forKey: "mailbox.port")
        defaults.set(user, forKey: "mailbox.user")
        defaults.set(password, forKey: "mailbox.password")
        return true
    }
}
