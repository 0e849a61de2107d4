import UserNotifications

final class NotificationService: UNNotificationServiceExtension {
    override func didReceive(_ request: UNNotificationRequest,
                             withContentHandler handler: @escaping (UNNotificationContent) -> Void) {
        guard let content = request.content.mutableCopy() as? UNMutableNotificationContent,
              let sender = request.content.userInfo["sender"] as? String,
              let count = request.content.userInfo["photos"] as? Int else {
            handler(request.content)
            return
        }
        content.body = String(format: "%@ shared %ld photos", sender, count)
        handler(content)
    }
}
