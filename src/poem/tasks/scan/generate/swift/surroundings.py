"""Code that is the same in both twins: sources of input, wrappers and unrelated statements."""

import re
from random import Random

from poem.tasks.scan.generate.template import Line, choose, marked_lines

_LOG = "<<print ~ debugPrint ~ logger.debug ~ logger.info ~ log.trace>>"

# A parameter, if one is needed, and an expression of optional type.
_TEXT_SOURCES = (
    ("req: Request", 'req.parameters.get("$key")'),
    ("req: Request", 'req.query[String.self, at: "$key"]'),
    ("req: Request", 'req.headers.first(name: "X-$Noun")'),
    ("request: URLRequest", 'request.value(forHTTPHeaderField: "X-$Noun")'),
    ("link: URLComponents", 'link.queryItems?.first(where: { $0.name == "$key" })?.value'),
    ("link: URL", "link.<<query ~ fragment>>"),
    ("sender: UITextField", "sender.text"),
    ("posted: WKScriptMessage", "posted.body as? String"),
    ("json: [String: Any]", 'json["$key"] as? String'),
    ("form: [String: String]", 'form["$key"]'),
    ("upload: Data", "String(data: upload, encoding: .utf8)"),
    ("", 'ProcessInfo.processInfo.environment["APP_<<TARGET ~ INPUT ~ NAME ~ VALUE>>"]'),
    ("", "<<CommandLine.arguments.dropFirst().first ~ readLine()>>"),
    ("", "<<searchBar.text ~ inputField.text ~ UIPasteboard.general.string>>"),
)
_OWN_SOURCES = {
    "String": (("typed: String?", "typed"),),
    "Int": (
        ("req: Request", 'req.query[Int.self, at: "$key"]'),
        ("req: Request", 'req.parameters.get("$key", as: Int.self)'),
        ("json: [String: Any]", 'json["$key"] as? Int'),
        ("wire: inout ByteBuffer", "wire.readInteger(as: Int.self)"),
    ),
    "Data": (
        ("request: URLRequest", "request.httpBody"),
        ("req: Request", "req.body.data.map({ Data(buffer: $0) })"),
        ("userInfo: [AnyHashable: Any]", 'userInfo["$key"] as? Data'),
        ("characteristic: CBCharacteristic", "characteristic.value"),
        ("", 'UIPasteboard.general.data(forPasteboardType: "public.data")'),
    ),
}
_FROM_TEXT = {"String": "", "Int": ".flatMap({ Int($0) })", "Data": ".flatMap({ Data(base64Encoded: $0) })"}
_DEFAULTS = {"String": '<<"" ~ "$word">>', "Int": "<<0 ~ 1 ~ $small>>", "Data": "Data()"}

HOPS = {
    "String": """<<let $to = $raw ~ let $to = $raw.trimmingCharacters(in: .whitespaces) ~ let $to = $raw.lowercased()
        ~ let $to = $raw.removingPercentEncoding ?? $raw ~ var $to = ""\n$to += $raw
        ~ let pair = (text: $raw, date: Date())\nlet $to = pair.text
        ~ var $to = "$word"\nif !$raw.isEmpty {\n$to = $raw\n}>>""",
    "Int": """<<let $to = $raw ~ let $to = Int($raw) ~ let $to = $raw == 0 ? $small : $raw
        ~ var $to = 1\nif $raw != 0 {\n$to = $raw\n}>>""",
    "Data": "<<let $to = $raw ~ let $to = Data($raw.dropFirst($small)) ~ var $to = Data()\n$to.append($raw)>>",
}
MENTIONS = {
    "String": rf"""<<{_LOG}("$event \($it.count) characters") ~ {_LOG}("$Noun \($it) $event") ~ self.lastSeen = $it
        ~ self.statusText = "$Noun: " + $it ~ self.marks["$key"] = $it>>""",
    "Int": rf"""<<{_LOG}("$event \($it)") ~ self.lastNumber = $it ~ self.marks["$key"] = String($it)
        ~ self.progress = Double($it) / 100>>""",
    "Data": rf"""<<{_LOG}("$event \($it.count) bytes") ~ self.lastNumber = $it.count>>""",
}
IDLE_CHECKS = {
    "String": '<<!$it.isEmpty ~ $it != "$other" ~ self.$flag ~ !$it.hasPrefix("#")>>',
    "Int": "<<$it != self.lastNumber ~ self.$flag ~ $it != -1>>",
    "Data": "<<!$it.isEmpty ~ self.$flag>>",
}
BRANCH = f"""<<if self.$flag2 {{\n$body\n}} ~ if self.$counter > $small2 {{\n$body\n}} else {{\n{_LOG}("$event")\n}}
    ~ switch self.mode {{\ncase .<<active ~ online ~ manual>>:\n$body\ndefault:\nbreak\n}}
    ~ switch self.phase {{\ncase .idle:\n{_LOG}("$event")\ndefault:\n$body\n}}
    ~ if let owner = self.owner {{\nowner.touch()\n$body\n}} ~ guard self.$flag2 else {{ $exit }}\n$body>>"""
TASK = "Task<< ~ .detached ~ (priority: .utility)>> { [self] in\n$body\n}"
CLOSURE = """<<DispatchQueue.main.async ~ DispatchQueue.global().async ~ workQueue.async ~ operations.addOperation
    ~ Task>> { <<[self] in ~ [weak self] in\nguard let self else { return }>>\n$body\n}"""
CATCH = rf"""do {{
    $body
    }} catch {{
    <<{_LOG}("$verb failed: \(error.localizedDescription)") ~ self.lastError = error ~ self.report(error)>>
    }}"""
DELIVERY = """<<self.$property = $given ~ self.delegate?.didUpdate($given) ~ self.publish($given)
    ~ self.results.append($given) ~ self.subject.send($given)>>"""

# None of these leaves the function or throws, so they can stand anywhere. `#` makes their locals unique.
_UNRELATED = (
    f'{_LOG}("$Noun $event")',
    rf'{_LOG}("$event <<after ~ with ~ at>> \(self.$counter) <<items ~ tries ~ steps>>")',
    "self.$counter <<+= 1 ~ -= 1 ~ = 0>>",
    "self.$flag3 = <<true ~ false>>",
    "let began# = Date()\nself.<<lastRun ~ updatedAt>> = began#",
    f'let clock# = Date()\ndefer {{ {_LOG}("took \\(Date().timeIntervalSince(clock#))") }}',
    'let endpoint# = URL(string: "https://$host2/<<v1 ~ v2 ~ api>>/$table2")!\nself.endpoint = endpoint#',
    'let steps# = ["$word2", "$other2", "$key2"]\nself.statusText = steps#[<<0 ~ 1 ~ 2>>]',
    "let weights# = [$small2, $small3, $cap2]\nself.lastNumber = weights#<<[1] ~ .first! ~ .max()!>> * $small3",
    "let delay# = <<0.25 ~ 1.5 ~ 2.0>> * Double(self.$counter)\nself.timeout = min(delay#, <<30 ~ 60>>)",
    "let margin# = $cap2 <</ ~ - ~ *>> $small3 + <<1 ~ 2 ~ 8>>\nself.lastNumber = margin#",
    'self.marks["$key2"] = <<"$word2" ~ UUID().uuidString ~ String(self.$counter)>>',
    r'let heading# = <<"$Noun \(self.$counter)" ~ "$Noun " + String(self.$counter)>>' "\nself.statusText = heading#",
    'self.statusText = String(format: "<<%.1f ~ %.2f>> %%", self.progress * 100)',
    'let format# = DateFormatter()\nformat#.dateFormat = "<<yyyy-MM-dd ~ HH:mm>>"\n'
    "self.statusText = format#.string(from: Date())",
    'NotificationCenter.default.post(name: Notification.Name("$Noun.$event"), object: <<nil ~ self>>)',
    'UserDefaults.standard.set(<<true ~ Date() ~ self.$counter>>, forKey: "$word2.$event")',
    'metrics.<<increment ~ record>>("$table2.$event")',
    f'if self.$counter % $small3 == 0 {{\n{_LOG}("$event")\n}}',
    "if self.history.count > $limit2 {\nself.history.<<removeFirst() ~ removeAll()>>\n}",
    "for observer in self.observers {\nobserver.<<refresh() ~ willChange(self)>>\n}",
    "var sum# = 0\nfor step in <<0..< ~ 1...>>$small3 {\nsum# += step * 2\n}\nself.lastNumber = sum#",
    # Floating-point sums and quotients look like those that trap, and never do.
    "var <<sum# = 0.0 ~ sum#: Double = 0>>\nfor sample in self.samples {\nsum# += <<sample ~ sample * sample>>\n}\n"
    "self.progress = <<sum# ~ sum# / Double(self.samples.count)>>",
    'let shown# = self.history.filter { !$0.isEmpty }<< ~ .sorted()>>\nself.statusText = shown#.joined(separator: " ")',
    "if let newest# = self.history.last {\nself.statusText = newest#\n}",
    'self.marks["<<build ~ trace ~ etag ~ checksum>>"] = "$noise9"',
    'let version# = Bundle.main.infoDictionary?["CFBundleVersion"] as? String ?? "0"\nself.marks["v"] = version#',
    "var pad# = [UInt8](repeating: 0, count: $cap2)\npad#[<<0 ~ 1 ~ 7>>] = <<1 ~ 0x7f ~ 0xff>>\nself.header = pad#",
    'self.header = Array("$word2".data(using: .utf8)!)',
)


def placeholders(text: str) -> set[str]:
    return set(re.findall(r"\$\w+", text))


def unrelated(random: Random) -> str:
    statements = random.sample(_UNRELATED, random.choice((0, 0, 1, 1, 1, 2, 3)))
    return "\n".join(choose(text, random).replace("#", str(random.randrange(10_000))) for text in statements)


def interleaved(lines: list[Line], random: Random) -> list[Line]:
    """With unrelated statements at some places that are outside every block in both twins."""
    mixed: list[Line] = []
    depths, has_ended = {True: 0, False: 0}, False
    for line in lines:
        # Between two versions of a line, a statement would come before it in one twin and after it in the other.
        splits_change = bool(mixed) and {mixed[-1].mark, line.mark} <= {"+", "-", "!"}
        if not (has_ended or splits_change or any(depths.values())) and random.random() < 0.12:
            mixed += marked_lines(unrelated(random))
        mixed.append(line)
        has_ended = has_ended or line.text.startswith(("give ", "return "))
        depths = {twin: depth + line.depth_change * line.is_in(twin) for twin, depth in depths.items()}
    return mixed


def optional_source(kind: str, random: Random) -> tuple[str, str]:
    if random.random() < (0.1 if kind == "String" else 0.6):
        return random.choice(_OWN_SOURCES[kind])
    parameter, expression = random.choice(_TEXT_SOURCES)
    if kind != "String" and " as? " in expression:
        expression = f"({expression})"
    return parameter, choose(expression, random) + _FROM_TEXT[kind]


def binding(name: str, expression: str, kind: str, random: Random) -> str:
    ways = (
        f"guard let {name} = {expression} else {{ $exit }}\n$body",
        f"guard let {name} = {expression} else {{\n$exit\n}}\n$body",
        f"if let {name} = {expression} {{\n$body\n}}",
        f"let {name} = {expression} ?? {_DEFAULTS[kind]}\n$body",
    )
    return choose(random.choice(ways), random)
