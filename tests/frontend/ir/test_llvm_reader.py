"""The reader of LLVM's text, against LLVM's own lists of operands."""

from pathlib import Path

import pytest
from llvmlite import binding as llvm

import poem
from poem.frontend.ir.llvm_text import DEFINITION, blocks_of, parse_arguments, parse_instruction, simplify_names

LANGREF = Path(__file__).parents[2] / "fixtures" / "langref.ll"
MODULE = llvm.parse_assembly(LANGREF.read_text(), llvm.create_context())
FUNCTIONS = [function.name for function in MODULE.functions if not function.is_declaration]
# LLVM does not count their indices and masks as operands, and the graph does.
WITH_INDICES = ("extractvalue", "insertvalue", "shufflevector")


def by_llvm(function):
    """Each instruction's opcode, operands and successors. Values and blocks go by number, and constants are None."""
    instructions = [instruction for block in function.blocks for instruction in block.instructions]
    values, blocks = [*function.arguments, *instructions], list(function.blocks)
    for instruction in instructions:
        operands = list(instruction.operands)
        if instruction.opcode in ("call", "invoke", "callbr"):
            callee = operands.pop()
            operands = operands if callee.value_kind.name in ("function", "inline_asm") else [callee, *operands]
        elif instruction.opcode in ("catchpad", "cleanuppad"):  # the graph counts in the order of the text
            operands.insert(0, operands.pop())
        used = [values.index(one) if one in values else None for one in operands if one not in blocks]
        yield instruction.opcode, used, sorted(blocks.index(one) for one in operands if one in blocks)


def by_reader(function):
    [(_, head, body)] = DEFINITION.findall(simplify_names(str(function)))
    blocks = dict(blocks_of(body))
    instructions = [parse_instruction(line) for lines in blocks.values() for line in lines]
    values = [name for _, name in parse_arguments(head)] + [instruction.result for instruction in instructions]
    for instruction in instructions:
        opcode = instruction.label.split()[0]
        operands = instruction.operands[: -1 if opcode in WITH_INDICES else None]
        used = [values.index(name) if name in values else None for _, name in operands]
        if opcode == "switch":
            used = used[:1]  # nor does it count the cases
        yield opcode, used, sorted(map(list(blocks).index, instruction.targets))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_operands_and_successors_are_those_that_llvm_lists(name):
    function = MODULE.get_function(name)
    assert list(by_reader(function)) == list(by_llvm(function))


def test_labels_hold_types_and_no_names():
    [graph] = poem.build_graphs(LANGREF)
    assert set(graph.labels) >= {
        *("param target.spirv.Sampler", "call target.spirv.Image image", "fadd ppc_fp128", "ptrtoaddr i64"),
        *("call x86_amx llvm.x86.tileloadd64.internal", "add <vscale x 4 x i32>", "call i32 asm", "callbr i32 asm"),
        *("catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret", "call i32 cc1"),
    }
