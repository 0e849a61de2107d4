"""A snippet and its fix as two functions: on their own, or inside a real one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from poem.tasks.scan.generate.flaws.code import HERE, Code
from poem.tasks.scan.generate.snippets.c import C
from poem.tasks.scan.generate.snippets.dialect import Dialect
from poem.tasks.scan.generate.snippets.java import JAVA
from poem.tasks.scan.generate.template import Family, Line, choose, draw_families, marked_lines

DIALECTS = {"c": C, "java": JAVA}
_PLACEHOLDER = re.compile(r"\$([a-z]\w*)")


class Twins(NamedTuple):
    flawed: str
    lines: list[int]  # in `flawed`
    safe: str


@dataclass
class _Draft:
    """Everything random is drawn for the pair, so only the template's marks set the twins apart."""

    dialect: Dialect
    random: Random
    parameters: list[str]
    chosen: dict[str, str] = field(default_factory=dict)

    def filled(self, text: str, given: Mapping[str, str]) -> str:
        def word(found: re.Match[str]) -> str:
            if found[1] in given:
                return self.filled(given[found[1]], given)
            if found[1] not in self.dialect.words:
                return found[0]
            if found[1] not in self.chosen:
                self.chosen[found[1]] = self.filled(self.dialect.words[found[1]], given)
            return self.chosen[found[1]]

        return _PLACEHOLDER.sub(word, choose(text, self.random))

    def with_inputs(self, text: str) -> str:
        for name in dict.fromkeys(re.findall(r"\$([xunk])\b", text)):
            opening, value = self._input(name)
            text = opening + "\n" + re.sub(rf"\${name}\b", value, text)
        return self.filled(text, {})

    def _input(self, name: str) -> tuple[str, str]:
        """The statements that bring it in, and then its name or expression."""
        dialect, is_text = self.dialect, name in "xu"
        declared = f"{dialect.text_type if is_text else dialect.number_type} {name}_"
        if name in "xn" and self.random.random() < 0.6:
            self.parameters.append(self.filled(declared, {}))
            return "", f"{name}_"
        parameters, source = self.random.choice(dialect.text_sources)
        self.parameters += [one for one in parameters.split(", ") if one and one not in self.parameters]
        opening, value = (source, "$to") if "$to" in source else ("", source)
        value = value if is_text else dialect.number_of_text.replace("$to", value)
        opening, value = (self.filled(part, {"to": f"{name}_text_"}) for part in (opening, value))
        if is_text and (opening or self.random.random() < 0.35):
            return opening, value
        return f"{opening}\n{declared} = {value};", f"{name}_"

    def body(self, family: Family, leave: str, give: str) -> list[Line]:
        lines: list[Line] = []
        refusal = self.random.choice(("if ({}) $exit", "if ({}) {{ $exit }}"))
        text = self.with_inputs(self.filled(family.template, {}))
        for line in marked_lines(text):
            word, _, rest = line.text.partition(" ")
            if word == "reject" and not rest:
                continue
            if self._has_room(lines, line) and self.random.random() < 0.15:
                unrelated = self.random.choice(self.dialect.unrelated).replace("#", f"{len(lines)}_")
                lines += marked_lines(self.filled(unrelated, {}))
            spelled = {"reject": refusal.format(rest), "give": give.replace("$given", rest)}.get(word, line.text)
            lines.append(Line(spelled.replace("$exit", leave), line.mark))
        return lines

    @staticmethod
    def _has_room(before: list[Line], line: Line) -> bool:
        """For an unrelated statement: after one that both twins have, and that they get past."""
        if not before:
            return True
        last = before[-1]
        ends = re.match(r"(return|throw|goto|break|continue)\b", last.text)
        return last.mark in ("", "*") and last.text.endswith((";", "{")) and not ends and line.text[0] != "}"


def alone(family: Family, language: str, random: Random) -> Twins:
    draft = _Draft(DIALECTS[language], random, list(family.parameters))
    result = family.result or random.choice(("void", "void", "int"))
    leave = draft.filled(draft.dialect.failures.get(result, draft.dialect.failures[""]), {})
    body = draft.body(family, leave, "return $given;")
    if not family.result and result == "int":
        body.append(Line("return 0;"))
    parameters = ", ".join(random.sample(draft.parameters, len(draft.parameters)))
    signature = draft.filled(draft.dialect.signature, {"result": result, "parameters": parameters})
    return _twins(f"{signature.strip()} {{\n$body\n}}", "$body", body)


def inside(host: str, family: Family, language: str, random: Random) -> Twins | None:
    code = Code(host, language)
    if not code.is_plain or not (places := code.openings()):
        return None
    draft = _Draft(DIALECTS[language], random, list(family.parameters))
    exits = [text for node in code.find("return_statement") if "\n" not in (text := code.text(node))]
    body = draft.body(family, random.choice(exits or ["return;"]), draft.filled("$use2($given);", {}))
    declared = [Line(draft.filled(f"{one.replace('_[]', '_')} = $get();", {})) for one in draft.parameters]
    return _twins(code.changed([code.prefix(random.choice(places), HERE + "\n")]), HERE, declared + body)


def _twins(around: str, hole: str, body: list[Line]) -> Twins:
    before, _, after = around.partition(hole)
    flawed, safe = ([line for line in body if line.is_in(vulnerable)] for vulnerable in (True, False))
    first = before.count("\n") + 1
    places = [number for number, line in enumerate(flawed, first) if line.holds_flaw]
    texts = [before + "\n".join(line.text for line in lines) + after for lines in (flawed, safe)]
    return Twins(texts[0], places, texts[1])


def snippet_twins(hosts: list[str], language: str, count: int, random: Random) -> Iterator[tuple[Family, Twins]]:
    """Half of them stand alone."""
    for family in draw_families(DIALECTS[language].families, count, random):
        hosted = inside(random.choice(hosts), family, language, random) if random.random() < 0.5 else None
        yield family, hosted or alone(family, language, random)
