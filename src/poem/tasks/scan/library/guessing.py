"""The role of a function that has neither a body nor a model, guessed from modelled functions with a name like its own.

Only sources and sinks are guessed. A wrong one costs a reviewer a look, but a wrong sanitiser would hide a flaw.
"""

import re

from poem.program.java.jdk import jdk_class
from poem.tasks.scan.library.entries import GUESSED, INPUT_KINDS, Sink, Source
from poem.tasks.scan.library.lookup import NO_RULES, Library, Name, Rules, simple_name, split_name

_CONFIDENCE = 0.6  # a finding from a sure source is then one for an audit
_LAST_WORD = re.compile(r"[A-Z][a-z]+$|^$")


def guessed_rules(library: Library, symbol: str) -> Rules:
    """A method is like one of its name in a type with the same last word, and `g_getenv` is like `getenv`."""
    name = split_name(symbol)
    if name.member in ("<init>", "init") or (name.owner.startswith(("java", "org.")) and jdk_class(name.owner)):
        return NO_RULES
    if (word := _last_word(name)) is None:
        return NO_RULES
    member = name.member if name.owner else name.member.partition("_")[2].lower()
    sources, sinks = dict[object, Source](), dict[object, Sink]()
    for known, entry in library.candidates("function", member):
        if _last_word(known) != word:
            continue
        likeness = f"a guess from its likeness to `{'.'.join(filter(None, (simple_name(known.owner), member)))}`"
        if isinstance(entry, Source) and entry.kind in INPUT_KINDS:
            what = f"{entry.what or 'input'} ({likeness})"
            sources.setdefault(entry.value, entry.model_copy(update={"kind": GUESSED, "what": what}))
        elif isinstance(entry, Sink) and entry.argument and entry.source == INPUT_KINDS and not entry.requires:
            changes = {"confidence": entry.confidence * _CONFIDENCE, "what": f"{entry.what} ({likeness})"}
            sinks.setdefault((entry.cwe, entry.argument), entry.model_copy(update=changes))
    return Rules([*sources.values()], [*sinks.values()]) if sources or sinks else NO_RULES


def _last_word(name: Name) -> str | None:
    """Of its type; empty for a free function."""
    found = _LAST_WORD.search(name.owner)
    return found[0] if found else None
