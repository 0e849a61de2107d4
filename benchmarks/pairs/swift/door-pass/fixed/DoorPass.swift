import Foundation

struct DoorPass {
    let unlockCode: String
    let validUntil: Date

    static func issue(hours: Double) -> DoorPass {
        var code = ""
        var generator = SystemRandomNumberGenerator()
        for _ in 0..<10 {
            let digit = Int.random(in: 0..<10, using: &generator)
            code.append(String(digit))
        }
        return DoorPass(unlockCode: code, validUntil: Date().addingTimeInterval(hours * 3600))
    }
}
