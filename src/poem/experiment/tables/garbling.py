"""Noticing code that was damaged on its way into a table, or that is in another language than its row says."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from poem.frontend.garbled import is_garbled
from poem.frontend.job import LLVM, Job
from poem.graph.program import ProgramGraph
from poem.support.errors import warn

_LEAST_SHARE = 0.1  # of graphs that hardly parse; macros do that to a few in real code
_NODES_FOR_AN_ERROR = 200
_FEWEST_FAULTY = 5  # fewer may be a majority by chance
_COMMENT_OR_LITERAL = re.compile(
    r'''/\*.*?(?:\*/|\Z)|//[^\n]*|""".*?"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,8}\'''', re.DOTALL
)
_CURLY = "\u201c\u201d\u2018\u2019"
_LITERAL_BREAK = re.compile(r"[;{}>]\s*(?:\\r)?\\n")
_HAS_LITERAL_BREAKS = "has a literal \\n where a line should end"
# A cause, text to look for first, and what no sound code has outside its comments and literals.
_DAMAGE = [
    (cause, hints, re.compile(pattern, re.MULTILINE))
    for cause, hints, pattern in (
        ("has Excel's _x000D_ for a carriage return", ["_x000"], r"_x000[9AaDd]_"),
        ("has curly quotes", _CURLY, f"[(,=]\\s*[{_CURLY}]"),
        ("has a dash for a minus sign", "\u2013\u2014\u2212", "[\u2013\u2014\u2212].{0,200};"),
        (
            "has HTML entities",
            ["t;", "&amp;", "&#"],
            r"-&gt;|[\w)\]] ?&[lg]t; ?[\w(=&-]|&(?:quot|nbsp|#x?\d+);|&amp;[&\w]",
        ),
        ("has HTML tags", ["<br", "</"], r"<br ?/?>|</(?:pre|code|span|div|p)>"),
        ("has a Markdown fence", ["```"], r"^```"),
        ("has doubled quotes, as if it was quoted twice", ['""'], r'[(,=] ?""[\w%][^"\n]*""[,;)]'),
        ("has escaped quotes, as if it was quoted twice", ['\\"'], r'[(,=] ?\\"'),
        ("is a diff", ["@@ -"], r"^@@ -\d"),
    )
]
_DIRECTIVE_IN_A_LINE = re.compile(
    r"(?:#include|(?<=[\s;{}])#\s*(?:define|if|ifn?def|else|endif|pragma))\b.{0,2000}[;}]"
)
_SIGNS = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "Python": r"^[ \t]*def \w+\(.*:[ \t\r]*$",
        "Go": r"\w := |^func \(",
        "Rust": r"\bfn \w+[(<]|\blet mut\b",
        "JavaScript or PHP": r"\bfunction\b ?\w*\(.{0,200}\) ?\{| === ",
        "Swift": r"\bfunc \w+[(<]|\bguard let\b",
        "Java": r"^[ \t]*(?:(?:public|private|protected) \w|@Override)|\) throws [A-Z]",
        "C++": r"\bstd::|\w::~?\w+\(|\btemplate ?<|\bnullptr\b",
        "C": r"\w->\w|\bsizeof\b|\bNULL\b|^#include\b|\b(?:char|void|int|struct \w+) ?\*",
    }.items()
}
_OWN_SIGNS = {"c": ["C"], "opencl": ["C"], "cpp": ["C++", "C"], "java": ["Java"], "swift": ["Swift"]}


@dataclass
class Garbling:
    """Is shown each job's graphs, and then warns once for each cause."""

    _count: int = 0
    _damaged: dict[str, list[Job]] = field(default_factory=lambda: defaultdict(list))
    _unparsed: list[Job] = field(default_factory=list)
    _faulty: list[Job] = field(default_factory=list)  # with errors that real code has too, though seldom

    def see(self, job: Job, graphs: list[ProgramGraph]) -> None:
        if job.language == LLVM:
            return
        self._count += len(graphs)
        if job.code and (cause := _damage(job.code)):
            self._damaged[cause].append(job)
            return
        for graph in graphs:
            if graph.ir_route == "source" and "ERROR" in graph.words:  # what a compiler took is sound
                if is_garbled(graph) or _other_language(job):
                    self._unparsed.append(job)
                elif _NODES_FOR_AN_ERROR * np.sum(graph.word_ids == graph.words.index("ERROR")) > graph.ast_size:
                    self._faulty.append(job)

    def warn(self, places: dict[Job, str]) -> None:
        causes = {f"the code {cause}": jobs for cause, jobs in self._damaged.items()}
        suspects = self._unparsed + self._faulty
        is_mostly_faulty = len(suspects) >= _FEWEST_FAULTY and 2 * len(suspects) > self._count
        if is_mostly_faulty or len(self._unparsed) > _LEAST_SHARE * self._count:
            signs = Counter(filter(None, map(_other_language, suspects))).most_common(1)
            likely = (f"looks like {name}" for name, count in signs if 4 * count > len(suspects))
            guess = next(likely, "may be cut short or in another language")
            guess += " (give --language cpp)" * guess.endswith("C++")
            causes[f"the code hardly parses as {suspects[0].language}, and {guess}"] = suspects
        for cause, jobs in causes.items():
            others = f" (and {len(jobs) - 1:,} more)" * (len(jobs) > 1)
            warn(f"{places[jobs[0]]}{others}: {cause}; results for such code mean little")


def _bare(text: str) -> str:
    """Without its comments, and with its literals emptied."""
    return _COMMENT_OR_LITERAL.sub(lambda match: " " if match[0][0] == "/" else '""', text)


def _damage(text: str) -> str | None:
    """Much of it parses without an error: `&lt;` is an operator and a name, and a comment can swallow a function."""
    if "\n" not in text.strip() and "\r" not in text.strip():
        code = _bare(text).strip()
        if _LITERAL_BREAK.search(code):
            return _HAS_LITERAL_BREAKS
        is_swallowed = "//" in text and "{" in text and code.count("}") < max(code.count("{"), 1) and "}" in text[-3:]
        if is_swallowed or _DIRECTIVE_IN_A_LINE.search(code):
            return _HAS_LITERAL_BREAKS if _LITERAL_BREAK.search(text) else "has lost its line ends"
    for cause, hints, pattern in _DAMAGE:
        if any(hint in text for hint in hints) and pattern.search(text) and pattern.search(_bare(text)):
            return cause
    return None


def _other_language(job: Job) -> str | None:
    code = _bare(job.code or "")
    name = next((name for name, sign in _SIGNS.items() if sign.search(code)), None)
    return None if name in _OWN_SIGNS.get(job.language, ()) else name
