import CommonCrypto
import CryptoKit
import Foundation

func fingerprintBad328(_ password: String) -> String {
    Insecure.MD5.hash(data: Data(password.utf8)).map { String(format: "%02x", $0) }.joined()
}

func digestBad328(_ password: Data) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: Int(CC_SHA1_DIGEST_LENGTH))
    password.withUnsafeBytes { _ = CC_SHA1($0.baseAddress, CC_LONG(password.count), &digest) }
    return digest
}

func fingerprintOk(_ data: Data) -> String {
    SHA256.hash(data: data).map { String(format: "%02x", $0) }.joined()
}

private func crypt(_ data: [UInt8], key: [UInt8], iv: [UInt8], algorithm: Int, options: Int) -> [UInt8] {
    var out = [UInt8](repeating: 0, count: data.count + 16)
    var moved = 0
    CCCrypt(CCOperation(kCCEncrypt), CCAlgorithm(algorithm), CCOptions(options), key, key.count, iv, data, data.count, &out, out.count, &moved)
    return out
}

func FN_cipherBad327(_ data: [UInt8], key: [UInt8], iv: [UInt8]) -> [UInt8] {
    crypt(data, key: key, iv: iv, algorithm: kCCAlgorithmDES, options: kCCOptionPKCS7Padding)
}

func modeBad327(_ data: [UInt8], key: [UInt8], out: inout [UInt8], moved: inout Int) {
    let options = CCOptions(kCCOptionPKCS7Padding | kCCOptionECBMode)
    CCCrypt(CCOperation(kCCEncrypt), CCAlgorithm(kCCAlgorithmAES), options, key, key.count, nil, data, data.count, &out, out.count, &moved)
}

func cipherOk(_ data: [UInt8], key: [UInt8], iv: [UInt8]) -> [UInt8] {
    crypt(data, key: key, iv: iv, algorithm: kCCAlgorithmAES, options: kCCOptionPKCS7Padding)
}

enum Vault {
    static let material = "an old pond, a frog jumps in it!"
}

func sealBad798(_ data: Data) throws -> Data? {
    try AES.GCM.seal(data, using: SymmetricKey(data: Vault.material.data(using: .utf8)!)).combined
}

func sealOk(_ data: Data) throws -> Data? {
    try AES.GCM.seal(data, using: SymmetricKey(size: .bits256)).combined
}

func nonceBad1204(_ data: Data, key: SymmetricKey) throws -> Data? {
    try AES.GCM.seal(data, using: key, nonce: AES.GCM.Nonce(data: Data(repeating: 0, count: 12))).combined
}

func nonceOk(_ data: Data, key: SymmetricKey) throws -> Data? {
    var bytes = [UInt8](repeating: 0, count: 12)
    guard SecRandomCopyBytes(kSecRandomDefault, bytes.count, &bytes) == errSecSuccess else { return nil }
    return try AES.GCM.seal(data, using: key, nonce: AES.GCM.Nonce(data: bytes)).combined
}

func authoriseBad798(_ request: inout URLRequest) {
    let key = "9f2c41d7e0b34a55b1c8"
    request.setValue("Bearer \(key)", forHTTPHeaderField: "Authorization")
}

func authoriseOk(_ request: inout URLRequest, key: String) {
    request.setValue("Bearer \(key)", forHTTPHeaderField: "Authorization")
}

func resetBad338(_ account: Account) {
    let letters = Array("abcdef0123456789")
    let token = String((0..<32).map { _ in letters[Int(drand48() * 16)] })
    account.send(token)
}

func resetOk(_ account: Account) {
    let token = String((0..<32).map { _ in "abcdef0123456789".randomElement()! })
    account.send(token)
}

func rememberBad312(_ password: String) {
    UserDefaults.standard.set(password, forKey: "password")
}

func rememberOk(_ name: String) {
    UserDefaults.standard.set(name, forKey: "name")
}

func cookieBad614(_ value: String) -> HTTPCookie? {
    HTTPCookie(properties: [.name: "session", .value: value, .domain: "example.com", .path: "/"])
}

func cookieOk(_ value: String) -> HTTPCookie? {
    HTTPCookie(properties: [.name: "session", .value: value, .domain: "example.com", .path: "/", .secure: "TRUE"])
}

typealias Answer = (URLSession.AuthChallengeDisposition, URLCredential?) -> Void

func challengeBad295(_ challenge: URLAuthenticationChallenge, answer: Answer) {
    answer(.useCredential, URLCredential(trust: challenge.protectionSpace.serverTrust!))
}

func challengeOk(_ challenge: URLAuthenticationChallenge, answer: Answer) {
    guard let trust = challenge.protectionSpace.serverTrust, SecTrustEvaluateWithError(trust, nil) else {
        return answer(.cancelAuthenticationChallenge, nil)
    }
    answer(.useCredential, URLCredential(trust: trust))
}

private func isTrusted(_ trust: SecTrust) -> Bool {
    var error: CFError?
    return SecTrustEvaluateWithError(trust, &error)
}

func challengeByHelperOk(_ challenge: URLAuthenticationChallenge, answer: Answer) {
    if let trust = challenge.protectionSpace.serverTrust, isTrusted(trust) {
        answer(.useCredential, URLCredential(trust: trust))
    }
}
