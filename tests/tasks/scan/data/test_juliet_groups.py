import pytest
from hypothesis import given
from hypothesis import strategies as st

from poem.tasks.scan.data.examples import read_functions
from poem.tasks.scan.data.juliet_groups import flaw_pattern

STACK, HEAP = "CWE121_Stack_Based_Buffer_Overflow__", "CWE122_Heap_Based_Buffer_Overflow__"
SIBLINGS = [
    ("CWE78_OS_Command_Injection__char_connect_socket_execl", "CWE78_OS_Command_Injection__wchar_t_console_system"),
    (f"{STACK}CWE805_int_alloca_loop", f"{HEAP}c_CWE805_char_memcpy", f"{STACK}dest_char_declare_cpy"),
    (f"{STACK}CWE806_char_alloca_ncpy", f"{HEAP}c_src_wchar_t_cat"),
    (f"{STACK}CWE193_char_alloca_cpy", f"{HEAP}c_CWE193_wchar_t_loop"),
    (f"{STACK}CWE129_fgets", "CWE126_Buffer_Overread__CWE129_rand", "CWE127_Buffer_Underread__CWE839_fscanf"),
    ("CWE124_Buffer_Underwrite__char_alloca_cpy", "CWE127_Buffer_Underread__malloc_wchar_t_loop"),
    ("CWE190_Integer_Overflow__int_File_add", "CWE191_Integer_Underflow__byte_min_multiply"),
    ("CWE23_Relative_Path_Traversal__File", "CWE36_Absolute_Path_Traversal__database"),
    ("CWE80_XSS__CWE182_Servlet_File", "CWE83_XSS_Attribute__Servlet_listen_tcp"),
    ("CWE89_SQL_Injection__File_execute", "CWE89_SQL_Injection__getCookies_Servlet_executeBatch"),
    ("CWE401_Memory_Leak__char_realloc", "CWE401_Memory_Leak__strdup_wchar_t"),
    ("CWE401_Memory_Leak__malloc_realloc_char", "CWE401_Memory_Leak__malloc_realloc_int"),
    ("CWE476_NULL_Pointer_Dereference__deref_after_check",),
    ("CWE476_NULL_Pointer_Dereference__null_check_after_deref",),
]


def groups_read(names, source):
    rows = [{"code": "void f() {}", "label": 1, "group": name, "source": source} for name in names]
    return [function.group for function in read_functions([rows], "c")]


@pytest.mark.parametrize("families", SIBLINGS)
def test_siblings_in_an_older_table_share_a_group(families):
    assert len(set(groups_read([f"juliet-c/{name}" for name in families], "juliet_c"))) == 1


def test_other_flaws_keep_their_own_groups():
    assert len({flaw_pattern(f"juliet-c/{families[0]}") for families in SIBLINGS}) == len(SIBLINGS)


def test_an_imported_tree_has_the_groups_of_an_older_table(cli, tmp_path):
    families = sorted(name for names in SIBLINGS for name in names)
    for name in families:
        (tmp_path / f"{name}_01.c").write_text(f"void {name}_01_bad() {{ f(); }}")
    imported = [row["group"] for row in cli("import", tmp_path).lines]
    assert imported == groups_read([f"juliet-c/{name}" for name in families], "juliet_c")
    assert groups_read(imported, "juliet_c") == imported


@given(st.sampled_from(SIBLINGS), st.lists(st.sampled_from(["int64_t", "w32", "listen_socket", "memmove"])))
def test_neither_details_nor_letter_case_change_a_group(families, details):
    family = f"juliet-c/{families[0]}"
    assert flaw_pattern("_".join([family, *details]).upper()) == flaw_pattern(family)


def test_other_groups_stay_as_they_are():
    assert groups_read(["CWE122_mine"], "mined") == ["CWE122_mine"]
    assert groups_read(["fold 1"], "juliet_c") == ["fold 1"]
