"""Secrets, trust, nulls, resources and numbers in Java."""

_SECRETS = r"""
= database(String url_) -> Connection
<<! give DriverManager.getConnection($url, "$word", "$secret")
+ give DriverManager.getConnection($url, "$word", $configured) ~ ! String password_ = "$secret";
+ String password_ = $configured;
give DriverManager.getConnection($url, "$word", password_)>>
= key() -> Object
<<! give new SecretKeySpec("$secret".getBytes($charset), <<"AES" ~ "HmacSHA256">>)
+ give new SecretKeySpec($configured.getBytes($charset), <<"AES" ~ "HmacSHA256">>)
~ ! byte[] key_ = "$secret".getBytes($charset);
+ byte[] key_ = Base64.getDecoder().decode($configured);
give new SecretKeySpec(key_, <<"AES" ~ "HmacSHA256">>)>>
= log-in(String user_, String password_) -> boolean
! give <<"admin".equals(user_) && "$secret".equals(password_) ~ user_.equals("admin") && password_.equals("$secret")>>
+ give <<BCrypt.checkpw(password_, users.hashOf(user_)) ~ encoder.matches(password_, users.find(user_).getHash())>>
= setting(Properties p_)
<<! p_.$put("password", "$secret");
+ p_.$put("password", $configured); ~ ! source.setPassword("$secret");
+ source.setPassword($configured);>>
$use(p_);
"""

_TRUST = r"""
= any-host(HttpsURLConnection c_)
! c_.setHostnameVerifier(<<(host_, session_) -> true ~ NoopHostnameVerifier.INSTANCE>>);
+ c_.setHostnameVerifier(HttpsURLConnection.getDefaultHostnameVerifier());
c_.connect();
= any-certificate() -> SSLContext
SSLContext c_ = SSLContext.getInstance("TLS");
- TrustManager all_ = new X509TrustManager() {
- public void checkClientTrusted(X509Certificate[] chain_, String type_) {}
! public void checkServerTrusted(X509Certificate[] chain_, String type_) {}
- public X509Certificate[] getAcceptedIssuers() { return <<null ~ new X509Certificate[0]>>; }
- };
- c_.init(null, new TrustManager[] {all_}, <<null ~ new SecureRandom()>>);
+ c_.init(null, null, <<null ~ new SecureRandom()>>);
give c_
"""

_EXPOSURE = r"""
= trace-in-the-page(HttpServletResponse response_)
try {
$use();
} catch (<<Exception ~ SQLException ~ RuntimeException>> e_) {
! <<e_.printStackTrace(response_.getWriter()) ~ response_.getWriter().println(e_.toString())
~ response_.sendError(500, e_.toString())>>;
+ << ~ log.error("$word", e_);>>
+ response_.sendError(500<< ~ , "$word">>);
}
= logged-password(Account a_)
! $log("<<password: ~ Login with password ~ secret=>> " + a_.get<<Password ~ Secret ~ Token>>());
+ $log("<<user: ~ Login of ~ name=>> " + a_.get<<Name ~ Id ~ User>>());
"""

_NULLS = r"""
= missing-key(Map<String,String> map_) -> Object
String s_ = <<map_.get($x) ~ System.getenv("$variable") ~ System.getProperty("$word")>>;
<<+ reject s_ == null ~ + if (s_ == null) s_ = "";>>
* give s_.$method
= missing-line(BufferedReader in_) -> Object
String s_ = in_.readLine();
+ reject s_ == null
* give s_.$method
= in-the-null-branch(String s_)
if (s_ == null) {
! $log("$word " + s_.$method);
+ $log("$word");
$exit
}
$use(s_);
= wrong-operator(String s_)
<<! if (s_ != null || !s_.isEmpty()) {
+ if (s_ != null && !s_.isEmpty()) {
$use(s_);
} ~ ! reject s_ == null && s_.isEmpty()
+ reject s_ == null || s_.isEmpty()
$use(s_); ~ ! reject s_.isEmpty() || s_ == null
+ reject s_ == null || s_.isEmpty()
$use(s_);>>
= check-without-leaving(String s_) -> Object
if (s_ == null) {
$log("$word");
+ $exit
}
* give s_.$method
= set-on-one-path(boolean flag_) -> Object
- String s_ = null;
+ String s_ = "<< ~ $word>>";
if (flag_) {
s_ = $get();
}
* give s_.$method
= folder(File top_)
File[] all_ = top_.listFiles();
+ reject all_ == null
* for (File f_ : all_) {
$use(f_);
}
"""

_LEAKS = r"""
= never-closed(String path_) -> Object
! $resource;
+ try ($resource) {
<<Object kept_ = r_.read();
give kept_ ~ give r_.read()>>
+ }
= closed-unless-it-fails(String path_)
<<! $resource;
+ try ($resource) {
reject r_.read() == $get()
$use(r_.read());
- r_.close();
+ } ~ * $resource;
+ try {
$use(r_.read());
+ } finally {
+ r_.close();
+ }>>
= writer(String path_)
! $writer;
+ try ($writer) {
w_.write($get());
<< ~ w_.flush();>>
+ }
"""

_READS = r"""
= loop-read(int[] a_) -> int
int total_ = 0;
<<! for (int i_ = 0; i_ <= a_.length; $step) {
+ for (int i_ = 0; i_ < a_.length; $step) { ~ ! for (int i_ = a_.length; i_ >= 0; i_--) {
+ for (int i_ = a_.length - 1; i_ >= 0; i_--) {>>
<<total_ += a_[i_] ~ total_ = Math.max(total_, a_[i_])>>;
}
give total_
= last(List<String> all_, String[] a_) -> String
<<! give all_.get(all_.size())
+ give all_.get(all_.size() - 1) ~ ! give a_[a_.length]
+ give a_[a_.length - 1]>>
= index-read(String[] a_) -> String
+ reject $k < 0 || $k >= a_.length
- reject << ~ ~ $k < 0 ~ $k > a_.length>>
* give a_[$k]
"""

_SIZES = r"""
= declared-size(DataInputStream in_) -> byte[]
int size_ = <<in_.readInt() ~ $k>>;
+ reject size_ < 0 || size_ > <<$large ~ MAX_SIZE>>
- reject << ~ ~ size_ < 0>>
* byte[] b_ = new byte[size_];
in_.readFully(b_);
give b_
"""

_OVERFLOWS = r"""
= product(int price_) -> int
! give $k * price_
+ give Math.multiplyExact($k, price_)
"""

TEMPLATES = {798: _SECRETS, 295: _TRUST, 200: _EXPOSURE, 476: _NULLS, 772: _LEAKS}
TEMPLATES |= {125: _READS, 400: _SIZES, 190: _OVERFLOWS}
