import poem

LAST_LINE = """
define void @f(i32 %a) !dbg !3 {
  ret void, !dbg !4
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 4294967295, type: !5, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 4294967295, scope: !3)
!5 = !DISubroutineType(types: !{})
"""


def test_lines_beyond_32_signed_bits_are_capped():
    assert poem.build_graph(LAST_LINE, "llvm").lines.tolist() == [2**31 - 1] * 2


def test_a_mangled_name_may_claim_any_length():
    assert poem.build_graph(f"define void @_Z{'9' * 5000}a() {{\n  ret void\n}}", "llvm").labels == ["ret void"]
