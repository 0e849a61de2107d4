"""Credentials in the code, and certificates that go unchecked."""

_CREDENTIALS = r"""
= authorization-header() -> URLRequest
@secret
var call = URLRequest(url: URL(string: "https://$host/$table")!)
* call.<<setValue ~ addValue>>(<<`Bearer {$secret}` ~ $secret>>, forHTTPHeaderField: "Authorization")
give call
= url-credential() -> URLCredential
@secret
* give URLCredential(user: <<"$word" ~ $x>>, password: $secret, persistence: <<.forSession ~ .none>>)
= cryptokit-seal() -> AES.GCM.SealedBox
! let cipherKey = SymmetricKey(data: <<Data("$noise".utf8) ~ Array("$noise".utf8)>>)
+ let cipherKey = SymmetricKey(<<size: .bits256 ~ data: try keychain.data(forKey: "$noise")>>)
self.sessionKey = cipherKey
* give try AES.GCM.seal($d, using: cipherKey)
= cryptokit-hmac() -> Data
@secret
* let signer = SymmetricKey(data: Data($secret.utf8))
give Data(HMAC<SHA256>.authenticationCode(for: $d, using: signer))
= jwt-signer(app: Application)
@secret
* app.jwt.signers.use(.<<hs256 ~ hs384 ~ hs512>>(key: $secret))
= database-password(app: Application)
! let login = (user: "$word", password: "$noise")
+ require let stored = Environment.get("DB_PASSWORD")
+ let login = (user: "$word", password: stored)
* app.databases.use(.postgres(hostname: "$host", username: login.user, password: login.password), as: .psql)
= password-comparison(account: Account) -> Bool
! give <<$x == "$noise" && account.name == "$word" ~ try Bcrypt.verify($x, created: account.hash) || $x == "$noise">>
+ give try Bcrypt.verify($x, created: account.hash) << ~ && account.name == "$word">>
= sqlcipher-key(db: OpaquePointer) -> Int32
@secret
* give sqlite3_key(db, $secret, Int32($secret.utf8.count))
"""

_CERTIFICATES = r"""
= session-accepts-any()
@challenge
guard let trust = challenge.protectionSpace.serverTrust else {
    completionHandler(.<<performDefaultHandling ~ cancelAuthenticationChallenge>>, nil)
    return
}
<<
+ if SecTrustEvaluateWithError(trust, nil) {
- if <<SecTrustGetCertificateCount(trust) > 0 ~ challenge.protectionSpace.host == "$host"
    ~ challenge.protectionSpace.authenticationMethod == NSURLAuthenticationMethodServerTrust>> {
    * completionHandler(.useCredential, URLCredential(trust: trust))
} else {
    completionHandler(.cancelAuthenticationChallenge, nil)
}
~
self.lastNumber = SecTrustGetCertificateCount(trust)
! completionHandler(.useCredential, URLCredential(trust: trust))
+ completionHandler(.performDefaultHandling, nil)
>>
= webkit-accepts-any()
func webView(_ webView: WKWebView, respondTo challenge: URLAuthenticationChallenge)
    async -> (URLSession.AuthChallengeDisposition, URLCredential?) {
guard let trust = challenge.protectionSpace.serverTrust else { return (.performDefaultHandling, nil) }
! SecTrustSetExceptions(trust, SecTrustCopyExceptions(trust))
+ SecTrustSetPolicies(trust, SecPolicyCreateSSL(true, challenge.protectionSpace.host as CFString))
guard SecTrustEvaluateWithError(trust, nil) else { return (.cancelAuthenticationChallenge, nil) }
* return (.useCredential, URLCredential(trust: trust))
= trust-result-ignored(trust: SecTrust) -> URLCredential
var failure: CFError?
let passed = SecTrustEvaluateWithError(trust, &failure)
+ require passed << ~ && failure == nil>>
- <<if !passed { self.lastError = failure } ~ self.$flag = passed ~ require passed || failure != nil>>
* give URLCredential(trust: trust)
= trust-status-only(trust: SecTrust) -> Bool
var verdict = SecTrustResultType.invalid
let status = SecTrustEvaluate(trust, &verdict)
! give status == errSecSuccess << ~ && verdict != .invalid ~ || (verdict == .proceed || verdict == .unspecified)>>
+ give status == errSecSuccess && (verdict == .proceed || verdict == .unspecified)
= trust-policy-host(trust: SecTrust) -> Bool
! let policy = <<SecPolicyCreateBasicX509() ~ SecPolicyCreateSSL(true, nil)>>
+ let policy = SecPolicyCreateSSL(true, <<"$host" ~ self.host>> as CFString)
SecTrustSetPolicies(trust, policy)
* give SecTrustEvaluateWithError(trust, nil)
= nio-ssl-verification() -> NIOSSLContext
var tls = TLSConfiguration.makeClientConfiguration()
<<tls.minimumTLSVersion = .tlsv12 ~ tls.applicationProtocols = ["h2"] ~ >>
! tls.certificateVerification = <<.none ~ .noHostnameVerification>>
+ tls.<<certificateVerification = .fullVerification ~ trustRoots = .default>>
give try NIOSSLContext(configuration: tls)
= alamofire-evaluator() -> Session
! let evaluator = <<DisabledTrustEvaluator() ~ DefaultTrustEvaluator(validateHost: false)>>
+ let evaluator = <<DefaultTrustEvaluator() ~ PublicKeysTrustEvaluator() ~ DefaultTrustEvaluator(validateHost: true)>>
* give Session(serverTrustManager: ServerTrustManager(evaluators: ["$host": evaluator]))
= network-verify-block() -> NWParameters
let tls = NWProtocolTLS.Options()
sec_protocol_options_set_verify_block(tls.securityProtocolOptions, { _, peer, done in
    let trust = sec_trust_copy_ref(peer).takeRetainedValue()
    ! done(<<true ~ SecTrustGetCertificateCount(trust) > 0 ~ SecTrustEvaluateWithError(trust, nil) || true>>)
    + done(SecTrustEvaluateWithError(trust, nil))
}, DispatchQueue.<<main ~ global()>>)
give NWParameters(tls: tls)
= stream-ssl-settings(connection: InputStream)
! let settings: [CFString: Any] = [kCFStreamSSLValidatesCertificateChain: false, kCFStreamSSLPeerName: "$host"]
+ let settings: [CFString: Any] = [kCFStreamSSLValidatesCertificateChain: true, kCFStreamSSLPeerName: "$host"]
* connection.setProperty(settings, forKey: Stream.PropertyKey(kCFStreamPropertySSLSettings as String))
"""

TEMPLATES = {798: _CREDENTIALS, 295: _CERTIFICATES}
