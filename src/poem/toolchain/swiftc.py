"""The Swift compiler on PATH."""

from collections.abc import Sequence

from poem.support.process import find_compiler, run_compiler

_IR_FLAGS = ("-emit-ir", "-gline-tables-only", "-Onone", "-suppress-warnings", "-module-name", "unit")


def emit_llvm(source: bytes, flags: Sequence[str], timeout: float) -> bytes:
    executable = find_compiler("swiftc")
    # It refuses a file for one byte that is not UTF-8, even in a comment. Each becomes a `?`.
    text = source.decode(errors="surrogateescape").encode(errors="replace")
    return run_compiler("swiftc", (executable, *_IR_FLAGS, *flags, "-"), text, timeout=timeout)
