"""Renaming, reformatting and commenting change nothing but positions."""

import pytest
from helpers.graphs import needs_javac, needs_swiftc, structure
from helpers.programs import VARIABLES, CFunction, restyled
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem

JAVA = (
    "class A { int field ; int own ( int p0 , int [ ] p1 ) { int v0 = - 1 ; out : for ( int v1 : p1 ) { "
    "try { if ( v1 < p0 ) continue out ; v0 += own ( v1 , p1 ) ; } catch ( RuntimeException e ) { throw e ; } "
    "finally { this . field = v0 ; } } assert v0 > 0 ; Runnable r = ( ) -> own ( p0 , p1 ) ; return v0 ; } }"
)
SWIFT = (
    "func own (_ p0 : Int , _ p1 : [Int] ) -> Int { var v0 = p0 ; defer { print( v0 ) } ; "
    "for v1 in p1 { guard v1 > 0 else { continue } ; v0 += own ( v1 , p1 ) } ; "
    "precondition( v0 > 0 ) ; let r = { ( e : Int ) in e + v0 } ; return r ( 1 ) }"
)
NAMES = (*VARIABLES, "own", "out", "out0", "out1", "e", "r")


@pytest.mark.parametrize("language", ["c", "opencl"])
@pytest.mark.parametrize("route", ["source", "compiler"])
@settings(max_examples=8)
@given(randoms(use_true_random=True))
def test_c_and_opencl(language, route, random):
    function = CFunction(random)
    text = function.declarations + function.text
    plain, styled = (poem.build_graph(one, language, route) for one in (text, restyled(text, random, NAMES)))
    assert structure(styled) == structure(plain)


@pytest.mark.parametrize(
    ("language", "text", "route"),
    [
        ("java", JAVA, "source"),
        ("swift", SWIFT, "source"),
        pytest.param("java", JAVA, "compiler", marks=needs_javac),
        pytest.param("swift", SWIFT, "compiler", marks=needs_swiftc),
    ],
    ids=lambda value: value[:8],
)
@settings(max_examples=4)
@given(randoms(use_true_random=True))
def test_java_and_swift(language, text, route, random):
    styled = "\n" * random.randint(1, 5) + restyled(text, random, NAMES, lines=language == "java")
    assert structure(poem.build_graph(styled, language, route)) == structure(poem.build_graph(text, language, route))


def test_positions_and_names_do_not_leak_through_macros():
    text = "#include <assert.h>\nint g(int, char *);{}int {}(int {}) {{ assert({}); return g(__LINE__, __FILE__); }}"
    first = poem.build_graph(text.format("\n", "f", "a", "a > 0"), ir="compiler")
    second = poem.build_graph(text.format("\n\n\n\n", "longer", "other", "other  >  0"), ir="compiler")
    assert structure(first) == structure(second)
    assert "call void __assert_fail" in first.labels


def test_other_names_types_fields_and_literals_are_kept():
    labels = poem.build_graph("size_t f(struct box *b) { return strlen(b->text) + LIMIT + 42; }").labels
    assert {"size_t", "box", "strlen", "text", "LIMIT", "42"} <= set(labels)
    assert not {"f", "b"} & set(labels)
