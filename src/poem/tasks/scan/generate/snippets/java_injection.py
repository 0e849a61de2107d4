"""Text in Java that reaches a query, a command, a page, a path, a parser or an interpreter."""

_QUERIES = r"""
= statement(Connection db_)
<<! String q_ = $joined_query;
+ String q_ = "$query ?"; ~ ! StringBuilder b_ = new StringBuilder("$query '");
! b_.append($x)<<.append("'") ~ >>;
- String q_ = b_.toString();
+ String q_ = "$query ?"; ~ String q_ = "$query ";
! q_ += <<$x ~ "'" + $x + "'">>;
+ q_ += "?";>>
<<- try (Statement s_ = db_.createStatement()) {
+ try (PreparedStatement s_ = db_.prepareStatement(q_)) {
+ s_.setString(1, $x);
! $rows s_.$execute(q_);
+ $rows s_.$execute();
} ~ - Statement s_ = db_.createStatement();
+ PreparedStatement s_ = db_.prepareStatement(q_);
+ s_.setString(1, $x);
! $rows s_.$execute(q_);
+ $rows s_.$execute();
s_.close(); ~ try (PreparedStatement s_ = db_.prepareStatement(q_)) {
+ s_.setString(1, $x);
$rows s_.$execute();
}>>
= statement-inline(Connection db_)
<<- try (Statement s_ = db_.createStatement()) {
! $rows s_.$execute($joined_query); ~ ! try (PreparedStatement s_ = db_.prepareStatement($joined_query)) {
- $rows s_.$execute();>>
+ try (PreparedStatement s_ = db_.prepareStatement("$query ?")) {
+ s_.setString(1, $x);
+ $rows s_.$execute();
}
= given-statement(Statement s_) -> ResultSet
! give s_.executeQuery($joined_query)
+ give s_.executeQuery(<<"$query " + Integer.parseInt($x) ~ "$query " + Long.parseLong($x) ~ "$query 1">>)
= entities(EntityManager em_) -> List<?>
! give em_.<<createQuery ~ createNativeQuery>>($joined_query).getResultList()
+ give em_.<<createQuery ~ createNativeQuery>>("$query :v").setParameter("v", $x).getResultList()
= spring(JdbcTemplate jdbc_)
! jdbc_.<<update ~ queryForList ~ execute>>($joined_query);
+ jdbc_.<<update ~ queryForList>>("$query ?", $x);
"""

_COMMANDS = r"""
= exec()
<<! $process Runtime.getRuntime().exec($joined_command); ~ ! String c_ = $joined_command;
! $process Runtime.getRuntime().exec(c_); ~ - Runtime r_ = Runtime.getRuntime();
! $process r_.exec($joined_command); ~ ! $process Runtime.getRuntime().exec(new String[] {$shell, $joined_command});
~ ! $process new ProcessBuilder($shell, $joined_command).start();>>
<<+ $process new ProcessBuilder("$word", "--", $x).start();
~ + $process Runtime.getRuntime().exec(new String[] {"$word", "--", $x});
~ + $process Runtime.getRuntime().exec("$command " + Integer.parseInt($x));>>
= builder()
! ProcessBuilder b_ = new ProcessBuilder($shell, <<$joined_command ~ $x>>);
+ ProcessBuilder b_ = new ProcessBuilder("$word", <<"--" ~ "-n", "--">>, $x);
<< ~ b_.redirectErrorStream(true);>>
<<b_.start().waitFor() ~ $use(b_.start())>>;
= exec-checked()
+ reject !<<$x.matches("[a-zA-Z0-9.]+") ~ ALLOWED.contains($x)>>
- reject << ~ $x == null ~ $x.isEmpty()>>
* $process Runtime.getRuntime().exec($joined_command);
"""

_PAGES = r"""
= page(HttpServletResponse response_)
<< ~ response_.setContentType("text/html");>>
<<PrintWriter out_ = response_.getWriter();
<< ~ out_.println("<html><body>");>>
! out_.$print($open + $x + $close);
+ out_.$print($open + $escape($x) + $close);
~ ! response_.getWriter().$print($open + $x + $close);
+ response_.getWriter().$print($open + $escape($x) + $close);
~ ! String h_ = $open + $x + $close;
+ String h_ = $open + $escape($x) + $close;
response_.getWriter().$print(h_);
~ StringBuilder b_ = new StringBuilder($open);
! b_.append($x).append($close);
+ b_.append($escape($x)).append($close);
response_.getWriter().$print(b_.toString());>>
= echo(HttpServletResponse response_)
! response_.getWriter().$print($u);
+ response_.getWriter().$print($escape($u));
"""

_PATHS = r"""
= file() -> Object
<<File top_ = new File("$folder");
* File f_ = new File(top_, $u);
+ reject !<<f_.getCanonicalPath().startsWith(top_.getCanonicalPath() + File.separator)
~ f_.getCanonicalFile().toPath().startsWith(top_.toPath())>>
~ + reject <<$u.contains("..") ~ $u.contains("..") || $u.contains("/") ~ !$u.matches("\\w+")>>
* File f_ = new File(<<"$folder/" + ~ "$folder",>> $u);
~ ! File f_ = new File("$folder", $u);
+ File f_ = new File("$folder", <<new File($u).getName() ~ FilenameUtils.getName($u)>>);>>
- reject << ~ ~ !f_.exists()>>
give <<Files.readAllBytes(f_.toPath()) ~ new FileInputStream(f_) ~ f_.delete() ~ new FileOutputStream(f_)>>
= nio() -> Object
Path top_ = <<Paths.get ~ Path.of>>("$folder");
! Path p_ = top_.resolve($x)<< ~ ~ .normalize()>>;
+ Path p_ = top_.resolve($x).normalize();
+ reject !p_.startsWith(top_)
give Files.<<readAllBytes ~ readString ~ deleteIfExists ~ newInputStream ~ readAllLines>>(p_)
= archive(ZipInputStream zip_, File top_)
ZipEntry e_;
while ((e_ = zip_.getNextEntry()) != null) {
* File f_ = new File(top_, e_.getName());
+ reject !f_.getCanonicalPath().startsWith(top_.getCanonicalPath() + File.separator)
<<Files.copy(zip_, f_.toPath()); ~ try (OutputStream out_ = new FileOutputStream(f_)) {
zip_.transferTo(out_);
}>>
}
"""

_ENTITIES = r"""
= document(InputStream in_) -> Document
DocumentBuilderFactory f_ = DocumentBuilderFactory.newInstance();
+ f_.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
- << ~ ~ f_.setNamespaceAware(true);>>
<<* give f_.newDocumentBuilder().parse(in_) ~ DocumentBuilder b_ = f_.newDocumentBuilder();
* give b_.parse(<<in_ ~ new InputSource(in_)>>)>>
= sax(InputStream in_, DefaultHandler handler_)
SAXParserFactory f_ = SAXParserFactory.newInstance();
+ f_.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
- << ~ ~ f_.setValidating(false);>>
* f_.newSAXParser().parse(in_, handler_);
= stax(InputStream in_) -> XMLStreamReader
XMLInputFactory f_ = XMLInputFactory.<<newInstance ~ newFactory>>();
+ f_.setProperty(XMLInputFactory.SUPPORT_DTD, false);
+ << ~ f_.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);>>
* give f_.createXMLStreamReader(in_)
"""

_OBJECTS = r"""
= objects(HttpServletRequest from_) -> Object
try (ObjectInputStream in_ = new ObjectInputStream(<<from_.getInputStream() ~ socket.getInputStream()
~ new ByteArrayInputStream(Base64.getDecoder().decode($x))>>)) {
+ in_.setObjectInputFilter(<<FILTER ~ ObjectInputFilter.Config.createFilter("app.*;!*")>>);
* give << ~ (Session) ~ (Order)>> in_.readObject()
}
= object-or-json(Socket from_) -> Object
! give new ObjectInputStream(from_.getInputStream()).readObject()
+ give <<new ObjectMapper().readValue(from_.getInputStream(), Order.class)
~ new DataInputStream(from_.getInputStream()).readUTF()>>
"""

_SCRIPTS = r"""
= script() -> Object
ScriptEngine e_ = new ScriptEngineManager().getEngineByName("<<js ~ JavaScript ~ groovy>>");
+ e_.put("value", $u);
! give e_.eval(<<$u ~ "run(" + $u + ")">>)
+ give e_.eval("run(value)")
"""

TEMPLATES = {89: _QUERIES, 78: _COMMANDS, 79: _PAGES, 22: _PATHS, 611: _ENTITIES, 502: _OBJECTS, 94: _SCRIPTS}
