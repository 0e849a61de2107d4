"""Archives that may hold any class, and XML that may load external entities."""

_ARCHIVES = r"""
= unarchive-object() -> $Model
! let object = NSKeyedUnarchiver.unarchiveObject(with: $d) as? $Model
+ let object = try <<NSKeyedUnarchiver.unarchivedObject(ofClass: $Model.self, from: $d)
    ~ JSONDecoder().decode($Model?.self, from: $d)>>
require let restored = object
give restored
= unarchive-top-level() -> [String]
! let object = try NSKeyedUnarchiver.unarchiveTopLevelObjectWithData($d)
+ let object = try <<NSKeyedUnarchiver.unarchivedObject(ofClasses: [NSArray.self, NSString.self], from: $d)
    ~ JSONSerialization.jsonObject(with: $d) ~ PropertyListSerialization.propertyList(from: $d, format: nil)>>
give object as? [String] ?? []
= secure-coding-off() -> $Model
let $parser = try NSKeyedUnarchiver(forReadingFrom: $d)
! $parser.requiresSecureCoding = false
+ $parser.<<requiresSecureCoding = true ~ decodingFailurePolicy = .setErrorAndReturn>>
* require let restored = $parser.decodeObject(of: $Model.self, forKey: NSKeyedArchiveRootObjectKey)
$parser.finishDecoding()
give restored
= legacy-unarchiver-init() -> String
! let $parser = NSKeyedUnarchiver(forReadingWith: $d)
+ let $parser = try NSKeyedUnarchiver(forReadingFrom: $d)
defer { $parser.finishDecoding() }
! give $parser.decodeObject(forKey: "$key") as? String ?? "$word"
+ give $parser.decodeObject(of: NSString.self, forKey: "$key") as String? ?? "$word"
= any-class-allowed() -> Any
! let classes: [AnyClass] = [<<NSObject.self ~ NSArray.self, NSObject.self ~ NSDictionary.self, NSObject.self>>]
+ let classes: [AnyClass] = [<<NSString.self ~ NSArray.self, NSNumber.self ~ NSDictionary.self, NSString.self>>]
* require let restored = try NSKeyedUnarchiver.unarchivedObject(ofClasses: classes, from: $d)
give restored
= unarchive-download(download: URL) -> [String: String]
! let object = <<NSKeyedUnarchiver.unarchiveObject(withFile: download.path)
    ~ NSUnarchiver.unarchiveObject(with: try Data(contentsOf: download))>>
+ let object = <<NSDictionary(contentsOf: download)
    ~ try JSONSerialization.jsonObject(with: Data(contentsOf: download))>>
give object as? [String: String] ?? [:]
= class-from-payload() -> NSObject
let fields = try JSONDecoder().decode([String: String].self, from: $d)
require let typeName = fields["<<type ~ class ~ kind>>"]
+ require ["App.$Model", "App.$Noun"].contains(typeName)
- require << ~ !typeName.isEmpty && fields.count < $limit ~ !["App.$Model", "App.$Noun"].contains(typeName)>>
* require let chosen = NSClassFromString(typeName) as? NSObject.Type
* give chosen.init()
"""

_XML = r"""
= xml-parser-entities() -> Bool
let $parser = XMLParser(<<data: $d ~ data: Data($x.utf8) ~ stream: InputStream(data: $d)>>)
$parser.delegate = self
<<
! $parser.shouldResolveExternalEntities = true
+ $parser.<<shouldResolveExternalEntities = false ~ shouldProcessNamespaces = true>>
~
$parser.shouldResolveExternalEntities = true
! $parser.externalEntityResolvingPolicy = .always
+ $parser.externalEntityResolvingPolicy = .never
>>
* give $parser.parse()
= xml-document-data() -> XMLDocument
! give try XMLDocument(data: $d, options: [<< ~ .nodePreserveWhitespace,>> .nodeLoadExternalEntitiesAlways])
+ give try XMLDocument(data: $d, options: [<< ~ .nodePreserveWhitespace,>> .nodeLoadExternalEntitiesNever])
= xml-document-string() -> String
var options: XMLNode.Options = [<<.nodePreserveCDATA ~ .nodePreserveWhitespace>>]
! options.insert(.nodeLoadExternalEntitiesAlways)
+ options.insert(.nodeLoadExternalEntitiesNever)
* let tree = try XMLDocument(xmlString: $x, options: options)
give tree.rootElement()?.stringValue ?? ""
= libxml-read-memory() -> Bool
! let options = Int32(XML_PARSE_NOENT.rawValue << ~ | XML_PARSE_DTDLOAD.rawValue ~ | XML_PARSE_NOBLANKS.rawValue>>)
+ let options = Int32(XML_PARSE_NONET.rawValue << ~ | XML_PARSE_NOCDATA.rawValue ~ | XML_PARSE_NOBLANKS.rawValue>>)
* let tree = <<xmlReadMemory($x, Int32(clamping: $x.utf8.count), nil, nil, options)
    ~ xmlReadDoc($x, nil, nil, options)>>
defer { xmlFreeDoc(tree) }
give xmlDocGetRootElement(tree) != nil
= libxml-context(socket: Int32) -> Bool
require let $parser = xmlNewParserCtxt()
defer { xmlFreeParserCtxt($parser) }
! let tree = xmlCtxtReadFd($parser, socket, nil, nil, Int32(XML_PARSE_<<NOENT ~ DTDLOAD>>.rawValue))
+ let tree = xmlCtxtReadFd($parser, socket, nil, nil, <<0 ~ Int32(XML_PARSE_NONET.rawValue)>>)
defer { xmlFreeDoc(tree) }
give tree != nil
= libxml-reader(download: URL) -> Int32
require let $parser = xmlNewTextReaderFilename(download.path)
defer { xmlFreeTextReader($parser) }
! xmlTextReaderSetParserProp($parser, Int32(XML_PARSER_SUBST_ENTITIES.rawValue), 1)
+ xmlTextReaderSetParserProp($parser, Int32(XML_PARSER_SUBST_ENTITIES.rawValue), 0)
* give xmlTextReaderRead($parser)
= aexml-settings() -> AEXMLDocument
var options = AEXMLOptions()
<<options.parserSettings.shouldTrimWhitespace = <<true ~ false>> ~ >>
! options.parserSettings.shouldResolveExternalEntities = true
+ options.parserSettings.<<shouldResolveExternalEntities = false ~ shouldProcessNamespaces = true>>
* give try AEXMLDocument(xml: <<$d ~ $x>>, options: options)
"""

TEMPLATES = {502: _ARCHIVES, 611: _XML}
