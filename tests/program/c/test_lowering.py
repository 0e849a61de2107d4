import pytest
from helpers.statements import lowered, statements_of, texts_of

from poem.program.dump import type_text
from poem.program.lowering import lower_source
from poem.program.statements import Call, Load, Store

DECLARATIONS = """
typedef unsigned char byte;
typedef struct node { struct node *next; union { int i; char c[3]; }; byte *data; } node;
enum { A, B = A + 4, C };
struct pair { int x, y; } make(void);
int (*hook)(byte);
"""


def body_texts(body):
    """Joined, and without the final return."""
    return "; ".join(texts_of(lowered(f"{DECLARATIONS} void f(node *p, int n) {{ {body} }}")["f"])[:-1])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("p->next->data[n] = 1;", "%1 = p; %2 = (*%1).next; %3 = (*%2).data; %4 = n; (*%3)[%4] := 1"),
        ("(*p).c[1] = 'a';", "%1 = p; (*%1).<1>.c[1] := 97"),
        ("node a = *p;", "%1 = p; %2 = (*%1); a := %2"),
        ("int a[2]; *a = 1; g(a, &a[1]);", "a := ?; a[0] := 1; %3 = call g(&a, &a[1])"),
        ("int (*r)[3] = 0; (*r)[1] = 1;", "r := null; %1 = r; (*%1)[0][1] := 1"),
        ("unheard_of u = {.a = 1};", "%1 = unknown(); u := %1; u.a := 1"),
        ("enum { P, Q, R = Q + 5, S, T = T }; g(S, Q, P, T);", "%1 = unknown(); %2 = call g(7, 1, 0, %1)"),
        ("enum { P,\n#if X\nQ,\n#endif\nR }; g(P, R);", "%1 = unknown(); %2 = call g(0, %1)"),
        ("*&n = 1;", "n := 1"),
        ("p->i += 2;", "%1 = p; %2 = (*%1).<1>.i; %3 = +(%2, 2); (*%1).<1>.i := %3"),
        ("g(n--);", "%1 = n; %2 = -(%1, 1); n := %2; %3 = call g(%1)"),
        ("byte b = n;", "%1 = n; %2 = cast<unsigned char>(%1); b := %2"),
        ("byte b = 300;", "b := 44"),
        ("g(n < 1u);", "%1 = n; %2 = cast<unsigned int>(%1); %3 = <(%2, 1); %4 = call g(%3)"),
        ("p = 0;", "p := null"),
        ("n = C + sizeof(*p) + sizeof(byte);", "n := 30"),
        ("n = ({ int m = 2; m; });", "m := 2; %1 = m; n := %1"),
        ("n = make().y;", "%1 = call make(); <unnamed> := %1; %2 = <unnamed>.y; n := %2"),
        ("g(&(struct pair){.y = 2});", "<unnamed> := 0; <unnamed>.y := 2; %2 = call g(&<unnamed>)"),
        ("hook(257); (*hook)(1);", "%1 = hook; %2 = call *%1(1); %3 = hook; %4 = call *%3(1)"),
        ("(make)(); g(make, &make);", "%1 = call make(); %2 = call g(@make, @make)"),
        ('g("a\\n" "\\x62", __func__);', '%1 = call g("a\\nb", "f")'),
        ('asm("" : "=r"(n));', '%1 = n; %2 = unknown("", %1); n := %2'),
        # The parser alone cannot tell these casts from a call, a product and a difference.
        ("n = (byte)(p)->i;", "%1 = p; %2 = (*%1).<1>.i; %3 = cast<unsigned char>(%2); n := %3"),
        ("n = (byte)*p->c;", "%1 = p; %2 = (*%1).<1>.c[0]; %3 = cast<unsigned char>(%2); n := %3"),
        ("typedef unsigned short word; n = (word)-1;", "n := 65535"),
        ("{ struct node *node = p; p = (node)->next; }", "%1 = p; node := %1; %2 = node; %3 = (*%2).next; p := %3"),
    ],
)
def test_expressions(body, expected):
    assert body_texts(body) == expected


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("long unsigned v;", "unsigned long"),
        ("__signed__ char v;", "signed char"),
        ("uint16_t v;", "unsigned short"),
        ("const node *__restrict v[C][2];", "struct node*[2][5]"),
        ("int (*(*v)(void))[3];", "int[3]*()*"),
        ("void (*v)(char s[], ...);", "void(char*, ...)*"),
        ('char v[] = "a\\0" "é";', "char[5]"),
        ("struct pair v[] = {1, 2, 3, [4].y = 1};", "struct pair[5]"),
        ("void (*v)(int (*)[2]);", "void(int[2]*)*"),
        ("byte (*v)(node *p);", "unsigned char(struct node*)*"),
        ("char v[n];", "char[]"),
        ("__typeof__(*p) v;", "struct node"),
        ("unheard_of *v;", "?*"),
    ],
)
def test_declared_types(declaration, expected):
    variables = lowered(f"{DECLARATIONS} void f(node *p, int n) {{ {declaration} }}")["f"].variables
    assert [type_text(type_) for variable, type_ in variables.items() if variable.name == "v"] == [expected]


@pytest.mark.parametrize("code", ["void f(char s[8], long n) {}", "void f(s, n) long n; char s[]; {}"])
def test_parameters_decay(code):
    procedure = lowered(code)["f"]
    assert [type_text(procedure.variables[parameter]) for parameter in procedure.parameters] == ["char*", "long"]


def test_opencl_has_its_own_qualifiers_and_types():
    procedure = lowered("__kernel void k(__global uint *out) { out[0] = -1; }", "opencl")["k"]
    assert texts_of(procedure)[1] == "(*%1)[0] := 4294967295"


def test_members_of_a_union_overlap():
    store, _ = statements_of(lowered(f"{DECLARATIONS} void f(node n) {{ n.i = 1; }}")["f"])
    assert [part.overlaps for part in store.place.path] == [False, True]


@pytest.mark.parametrize(
    "definition",
    [
        "struct s { char c; int i; } __attribute__((packed));",
        "struct s { unheard_of u; };",
        "struct s { struct s s; };",
    ],
)
def test_a_size_that_is_not_sure_is_no_constant(definition):
    assert texts_of(lowered(f"{definition} long f(void) {{ return sizeof(struct s); }}")["f"])[0] == "%1 = unknown()"


def test_what_is_static_has_the_path_in_its_symbol():
    procedures = lowered("""
        static int count, helper(void); extern int level;
        int helper(void) { static int calls = 5; return calls; }
        void f(void) { extern int other; count = helper(); level = other; }
    """)
    assert texts_of(procedures["f"])[:4] == ["%1 = call a.c:helper()", "a.c:count := %1", "%2 = other", "level := %2"]
    assert texts_of(procedures["a.c:helper"]) == ["%1 = a.c:helper.calls", "return %1"]
    initialisers = [texts_of(one)[:-1] for one in procedures.values() if one.is_initialiser]
    assert initialisers == [["a.c:helper.calls := 5"], ["a.c:count := 0"]]


def test_locals_of_one_name_are_told_apart():
    statements = statements_of(lowered("int f(void) { int x = 1; { char x = 2; } return x; }")["f"])
    outer, inner, read = (one.place for one in statements if isinstance(one, Load | Store))
    assert outer == read
    assert outer.base != inner.base


def test_a_table_of_functions_with_designators_and_braces_left_out():
    procedure = lowered("""
        typedef int (*action)(void); int get(void), put(void);
        struct command { char name[4]; action run; } table[] = {{"get", get}, [2] = {.run = (action)&put}, "end", 0};
    """)["a.c:<initialiser>"]
    assert texts_of(procedure)[:-1] == [
        "table := 0",
        'table[0].name := "get"',
        "table[0].run := @get",
        "table[2].run := @put",
        'table[3].name := "end"',
        "table[3].run := null",
    ]


def test_a_long_table_keeps_its_functions_and_not_its_numbers():
    procedure = lowered(f"void g(void); void *table[] = {{{'0, ' * 1000} g}};")["a.c:<initialiser>"]
    assert texts_of(procedure)[:-1] == ["%1 = unknown()", "table := %1", "table[1000] := @g"]


@pytest.mark.parametrize(
    ("declaration", "callee", "returns"),
    [
        ("", "exit", False),
        ("", "err", False),
        ("void err(int);", "err", True),
        ("_Noreturn void die(int);", "die", False),
        ("extern void (die)(int) __attribute__((__cold__)) __attribute__((__noreturn__));", "die", False),
        ("void on_death(__attribute__((noreturn)) void (*handler)(void));", "on_death", True),
    ],
)
def test_calls_that_never_return(declaration, callee, returns):
    procedure = lowered(f"void f(void) {{ {callee}(0); }}", headers=[declaration.encode()])["f"]
    [block] = [block for block in procedure.blocks if any(isinstance(one, Call) for one in block.statements)]
    assert bool(block.successors) == returns


@pytest.mark.parametrize("word", ["short", "long"])
def test_a_shared_header_takes_its_types_from_those_before_it(word):
    headers = [f"typedef {word} word;".encode(), b"struct box { word w; }; struct unused { int u; };"]
    unit = lower_source(b"void f(struct box *b) { b->w = 1; }", "c", "a.c", headers=headers)
    assert {name: type_text(record.fields["w"]) for name, record in unit.records.items()} == {"struct box": word}
