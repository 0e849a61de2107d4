import Foundation

struct DoorPass {
    let unlockCode: String
    let validUntil: Date

    static func issue(hours: Double) -> DoorPass {
        var code = ""
        for _ in 0..<10 {
            let digit = Int(drand48() * 10)
            code.append(String(digit))
        }
        return DoorPass(unlockCode: code, validUntil: Date().addingTimeInterval(hours * 3600))
    }
}
