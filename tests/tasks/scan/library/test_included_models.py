"""A misspelt name in a model fails silently in a scan, so the models are checked against each other and the JDK."""

import tomllib
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from poem.program.java import jdk
from poem.program.types import Array, Named
from poem.tasks.scan import library
from poem.tasks.scan.library.entries import CONSTANT, INPUT_KINDS, LibraryType, Sink, Source
from poem.tasks.scan.library.lookup import Library, split_name
from poem.tasks.scan.library.reading import included_entries
from poem.tasks.scan.library.signatures import written_type

LANGUAGES = sorted({file.parent.name for file in Path(library.__file__).parent.glob("*/*.toml")})
SUBJECTS = ("function", "field", "annotation", "parameter_of", "name")


def of_kind(language, kind):
    return [entry for entry in included_entries(language) if isinstance(entry, kind)]


def is_in_jdk_package(name):
    return jdk.is_jdk_package(".".join(part for part in name.split(".") if part[0].islower()))


def names_in(type_):
    if isinstance(type_, Array):
        return names_in(type_.element)
    if isinstance(type_, Named):
        return [type_.name, *(name for argument in type_.arguments for name in names_in(argument))]
    return []


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_is_said_twice(language):
    said = Counter(
        (type(entry).__name__, key, name, repr([pair for pair in entry if pair[0] not in (*SUBJECTS, "what")]))
        for entry in included_entries(language)
        for key in SUBJECTS
        for name in getattr(entry, key, ())
    )
    assert len(said) > 100
    assert [statement[:3] for statement, count in said.items() if count > 1] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_mark_is_made_and_used(language):
    made = {source.kind for source in of_kind(language, Source)}
    used = {kind for sink in of_kind(language, Sink) for kind in (*sink.source, *sink.requires.values())}
    assert made - {*INPUT_KINDS, "random", "parsed"} == used - {*INPUT_KINDS, CONSTANT}


@pytest.mark.parametrize("language", LANGUAGES)
def test_sources_and_sinks_have_words_for_a_message(language):
    assert [entry.function for entry in of_kind(language, Source | Sink) if not entry.what] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_result_has_one_type(language):
    results = Counter(
        (name, entry.arguments) for entry in of_kind(language, LibraryType) for name in entry.function if entry.returns
    )
    assert [name for name, count in results.items() if count > 1] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_weakness_has_its_advice(language):
    described = tomllib.loads((Path(library.__file__).parents[1] / "weaknesses.toml").read_text(encoding="utf-8"))
    assert {str(sink.cwe) for sink in of_kind(language, Sink)} - described.keys() == set()


def test_the_jdk_declares_what_its_models_name():
    """Lowering names a method by the class that declares it, so that must be the model's class or a subtype."""
    models, declared = Library([]), {}
    for class_ in filter(None, map(jdk.jdk_class, jdk._table())):
        for owner in [*models.ancestors(class_.name, lambda _: ()), "java.lang.Object"]:
            members = {*class_.methods, *class_.fields} - ({"<init>"} if owner != class_.name else set())
            declared.setdefault(owner, set()).update(members)
    names = [
        split_name(name)
        for entry in included_entries("java")
        for name in (*entry.function, *getattr(entry, "field", ()))
    ]
    own = [name for name in names if is_in_jdk_package(name.owner)]
    assert len(own) > 800
    assert {
        f"{owner}.{member}"
        for owner, member, _ in own
        if member not in declared.get(owner, ())
        and not any(fnmatchcase(one, member) for one in declared.get(owner, ()))
    } <= {"java.lang.Math.clamp", "java.util.Collection.reversed"}  # newer than our table


def test_each_java_type_that_a_model_gives_is_known():
    entries = included_entries("java")
    owners = {split_name(name).owner for entry in entries for key in SUBJECTS[:-1] for name in getattr(entry, key, ())}
    owners |= {name for entry in of_kind("java", LibraryType) for name in entry.name}
    given = {
        name
        for entry in of_kind("java", LibraryType)
        for text in (entry.returns, *entry.passes, *entry.supertypes)
        for name in names_in(written_type(text, "java"))
    }
    assert {
        name
        for name in given
        if not jdk.jdk_class(name)
        and not any(f".{name}".endswith(f".{owner}") or owner.endswith(f".{name}") for owner in owners)
    } == set()
