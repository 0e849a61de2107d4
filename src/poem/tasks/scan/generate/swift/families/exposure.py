"""Secrets and internals that reach logs, clients or open storage."""

_EXPOSURE = r"""
= log-password(account: Account)
! let note = `$event for {account.name}: {account.<<password ~ accessToken ~ apiKey>>}`
+ let note = `$event for {account.name}: {account.<<role ~ displayName ~ planName>>}`
* <<print(note) ~ NSLog("%@", note) ~ debugPrint(note)>>
try self.authenticate(account.name, account.password)
= os-log-public(account: Account, logger: Logger)
let $secret = account.<<password ~ accessToken ~ refreshToken>>
! logger.<<info ~ error>>("$event \($secret, privacy: .public)")
+ logger.<<info ~ error>>(<<"$event \($secret, privacy: .private)" ~ "$event \(account.role, privacy: .public)">>)
try self.authenticate(account.name, $secret)
= defaults-secret(account: Account, defaults: UserDefaults)
let $secret = account.<<password ~ accessToken ~ privateKey>>
<<
! defaults.set($secret, forKey: "$key")
+ try keychain.set($secret, key: "$key")
~
try keychain.set($secret, key: "$key")
! defaults.set(<<$secret ~ Data($secret.utf8).base64EncodedString()>>, forKey: "$word")
+ defaults.set(<<account.name ~ !$secret.isEmpty>>, forKey: "$word")
>>
= secret-in-url(account: Account) -> URLRequest
! let address = `https://$host/$table?token={account.accessToken}`
+ let address = `https://$host/$table?role={account.role}`
require let $url = URL(string: address)
var call = URLRequest(url: $url)
- call.setValue(account.role, forHTTPHeaderField: "<<X-Role ~ X-Client-Context>>")
+ call.setValue(account.accessToken, forHTTPHeaderField: "Authorization")
give call
= error-details-to-client(failure: Error) -> Response
let details = <<String(reflecting: failure) ~ Thread.callStackSymbols.joined(separator: "\n")>>
logger.error("\(details)")
! let shown = `$Noun failed: {details}`
+ let shown = <<"$Noun failed" ~ `$Noun failed: {UUID().uuidString}`>>
* give Response(status: .internalServerError, body: .init(string: shown))
= environment-to-client() -> Response
let environment = ProcessInfo.processInfo.environment
! let shown = <<environment ~ environment.filter { !$0.value.isEmpty } ~ ["status": "ok", "info": "\(environment)"]>>
+ let shown = <<environment.filter { $0.key == "APP_VERSION" } ~ ["version": environment["APP_VERSION"] ?? "0"]>>
* give Response(status: .ok, body: .init(data: try JSONEncoder().encode(shown)))
= pasteboard-secret(account: Account)
! let copied = account.<<password ~ recoveryPhrase ~ cardNumber>>
+ let copied = account.<<name ~ referralCode ~ profileLink>>
* <<UIPasteboard.general.string = copied ~ NSPasteboard.general.setString(copied, forType: .string)>>
= record-to-client(account: Account) -> Response
var fields = ["name": account.name, "role": account.role]
! fields["$key2"] = account.<<passwordHash ~ resetToken ~ apiKey>>
+ fields["$key2"] = account.<<displayName ~ avatarURL ~ planName>>
* give Response(status: .ok, body: .init(data: try JSONEncoder().encode(fields)))
= cleartext-login(account: Account) -> URLRequest
! var call = URLRequest(url: URL(string: "http://$host/<<login ~ session>>")!)
+ var call = URLRequest(url: URL(string: "https://$host/<<login ~ session>>")!)
call.httpMethod = "POST"
* call.httpBody = try JSONEncoder().encode(["user": account.name, "password": account.password])
give call
"""

TEMPLATES = {200: _EXPOSURE}
