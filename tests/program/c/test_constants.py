"""Constants and sizes, which Clang checks."""

from helpers.statements import lowered, statements_of
from hypothesis import given, settings
from hypothesis import strategies as st

from poem.program.places import Constant
from poem.toolchain.clang import Clang

INTEGERS = st.sampled_from(["char", "unsigned char", "short", "int", "unsigned", "long", "unsigned long long", "_Bool"])
LITERALS = st.sampled_from("0 1 3 7u 010 31 255 'a' '\\xff' 2147483647 2147483648 0x80000000 5L 9ull 0b11".split())
OPERATORS = st.sampled_from("+ - * / % & | ^ << >> == != < >=".split())
EXPRESSIONS = st.recursive(
    LITERALS,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, OPERATORS, inner),
        st.builds("({}{})".format, st.sampled_from("-~!"), inner),
        st.builds("(({}){})".format, INTEGERS, inner),
        st.builds("sizeof({})".format, inner),
    ),
    max_leaves=6,
)


def record(keyword, members):
    return f"{keyword} {{ {' '.join(member.replace('@', f'm{n}') for n, member in enumerate(members))} }}"


MEMBERS = st.recursive(
    st.one_of(
        st.builds("{} {};".format, INTEGERS | st.just("long double"), st.sampled_from(["@", "*@", "@[3]"])),
        st.builds(
            "{} {}: {};".format, st.sampled_from(["char", "int", "long"]), st.sampled_from("@ "), st.integers(1, 8)
        ),
        st.just("int : 0;"),
    ),
    lambda inner: st.builds(record, st.sampled_from(["struct", "union"]), st.lists(inner, min_size=1, max_size=5)).map(
        "{} @;".format
    ),
    max_leaves=8,
)


def check_with_clang(declarations, expressions):
    """Gives how many were folded."""
    code = "".join(f"unsigned long f{n}(void) {{ return {one}; }}\n" for n, one in enumerate(expressions))
    procedures, assertions = lowered(declarations + code), []
    for number, expression in enumerate(expressions):
        if isinstance(value := statements_of(procedures[f"f{number}"])[-1].value, Constant):
            assertions.append(f'_Static_assert((unsigned long){expression} == {value.value}ul, "");')
    Clang("c").emit_llvm("\n".join([declarations, *assertions]).encode())
    return len(assertions)


@settings(max_examples=5, derandomize=True, deadline=None)
@given(st.lists(EXPRESSIONS, min_size=40, max_size=40))
def test_constants_are_those_of_clang(expressions):
    always_defined = [one for one in expressions if not any(mark in one for mark in ("/", "%", "<<", ">>"))]
    assert check_with_clang("", expressions) >= len(always_defined)


@settings(max_examples=5, derandomize=True, deadline=None)
@given(st.lists(st.lists(MEMBERS, min_size=1, max_size=5), min_size=15, max_size=15))
def test_sizes_are_those_of_clang(structs):
    declarations = "".join(f"{record(f'struct s{n}', members)};\n" for n, members in enumerate(structs))
    assert check_with_clang(declarations, [f"sizeof(struct s{n})" for n in range(len(structs))]) == len(structs)
