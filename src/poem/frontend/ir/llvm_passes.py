"""The child process that verifies and cleans LLVM IR. It is a child because llvmlite can abort."""

import re

from llvmlite import binding as llvm

from poem.support.worker import serve

# Every pass but SROA is quadratic on long branch chains.
MOST_BLOCKS_TO_OPTIMISE = 1000
_KEEPS_PASSES_OFF = re.compile(r"(attributes(?<!.attributes) #\d+ = \{.*) optnone\b")


def clean(content: bytes) -> str:
    context = llvm.create_context()
    if b"\0" in content:  # bitcode, since text comes without NULs
        text = str(llvm.parse_bitcode(content, context))
        context = llvm.create_context()
    else:
        text = content.decode(errors="replace")
    module = llvm.parse_assembly(_KEEPS_PASSES_OFF.sub(r"\1", text), context)
    module.verify()
    builder = llvm.create_pass_builder(_MACHINE, llvm.create_pipeline_tuning_options(speed_level=0))
    for function in module.functions:
        if not function.is_declaration:
            passes = llvm.create_new_function_pass_manager()
            passes.add_sroa_pass()
            if sum(1 for _ in function.blocks) <= MOST_BLOCKS_TO_OPTIMISE:
                passes.add_sccp_pass()
                passes.add_new_gvn_pass()
                passes.add_dead_code_elimination_pass()
            passes.run(function, builder)
    return str(module)


def _answer(content: bytes) -> bytes:
    try:
        return b"+" + clean(content).encode()
    except (RuntimeError, UnicodeError) as error:
        return b"-" + str(error).encode()


if __name__ == "__main__":
    llvm.initialize_native_target()
    _MACHINE = llvm.Target.from_default_triple().create_target_machine()
    serve(_answer)
