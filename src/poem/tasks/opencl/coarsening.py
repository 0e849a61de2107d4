"""Thread coarsening: each work-item of a smaller launch does the work of several of the original one.

The kernel's body becomes a function, so that a `return` ends one part alone and each part has fresh arguments. Part p
of work-item i is the original item `i + p * size`. That maps whole work-groups onto whole work-groups, so local ids,
barriers and local memory mean what they did, and neighbours still read neighbouring addresses.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from poem.frontend.c.definitions import Definition
from poem.frontend.edits import edited, line_end_at
from poem.frontend.syntax.source import Source
from poem.support.errors import CompileError, PoemError
from poem.tasks.opencl.branches import OUTSIDE, Branches, tokens
from poem.tasks.opencl.kernels import KernelFile
from poem.toolchain.clang import Clang
from poem.toolchain.opencl import with_extras

FACTORS = (1, 2, 4, 8, 16, 32)
MAX_FACTOR = 1024
# What each query gives in the coarsened dimension.
_QUERIES = {
    "get_global_id": "get_global_id(poem_d) + poem_part * get_global_size(poem_d)",
    "get_global_size": "get_global_size(poem_d) * {factor}",
    "get_group_id": "get_group_id(poem_d) + poem_part * get_num_groups(poem_d)",
    "get_num_groups": "get_num_groups(poem_d) * {factor}",
}
_USUAL_QUERIES = "".join(f"\n#undef {query}" for query in _QUERIES) + "\n\n"
_UNTRANSLATABLE = {"get_global_linear_id", "enqueue_kernel", "asm", "__asm", "__asm__"}
_OF_A_VENDOR = re.compile(
    r"__(?:builtin_(?:amdgcn|r600|IB)|nvvm_read_ptx_sreg|spirv|ockl)_\w*(?:[gG]lobal|[gG]roup|grid|cta)"
)
_WATCHED = {*_QUERIES, *_UNTRANSLATABLE}
_VARIABLE = re.compile(rb"[;{}]\s*(?:(?:const|volatile)\s+)*(?:__)?(local|constant)\b[\w\s]*[;,=\[]")
_SEVERAL = "an #if chooses between several definitions of it"
_LOCAL = {"local", "__local"}
_KERNEL_ONLY = re.compile(r"non-kernel function variable cannot be declared in (\w+) address space")


def check_factor(factor: int) -> None:
    if not 1 <= factor <= MAX_FACTOR:
        raise PoemError(f"a factor must be from 1 to {MAX_FACTOR}, not {factor}")


class Coarsener:
    """Raises CompileError if the file does not compile."""

    def __init__(self, content: bytes, flags: Sequence[str] = (), folder: Path | None = None) -> None:
        self._clang = Clang("opencl", ("-D__OPENCL_VERSION__=__OPENCL_C_VERSION__", *flags), folder)
        text = Source(content).text
        try:
            self._clang.emit_llvm(text)
        except CompileError as error:
            if not (fuller := with_extras(self._clang, text, error.output)):
                raise
            fuller.emit_llvm(text)
            self._clang = fuller
        self._branches = Branches(content, flags, folder)
        for query in _QUERIES:  # those of a kernel that is coarsened already end with it
            self._branches.macros[query] = [macro for macro in self._branches.macros[query] if "poem_part" not in macro]
        self._expanded = KernelFile(self._clang.preprocess(text))  # macros may hide a query or a parameter
        self.kernels = self._expanded.kernels

    def coarsened(self, content: bytes, kernel: str, factor: int, dimension: int = 0) -> bytes:
        """`content` is the file, perhaps with other kernels coarsened. Raises PoemError with the obstacle."""
        if factor == 1:
            return content
        file = KernelFile(content)
        place = _only_definition(file, kernel)
        self._check_portable(kernel)
        self._check_head(kernel)
        line_end = line_end_at(content, place.start)
        before, between, new_body = (
            text.encode().replace(b"\n", line_end)
            for text in (_own_queries(kernel, factor, dimension), _USUAL_QUERIES, self._loop_over_parts(kernel, factor))
        )
        head, old_body = content[place.start : place.body], content[place.body : place.end]
        declared = content[place.parameters[0] + 1 : place.parameters[1] - 1]
        parameters = b"uint poem_part" + (b", " + declared if self._expanded.parameters_of(kernel) else b"")
        part = b"void %s_part(%s) %s" % (kernel.encode(), parameters, old_body)
        result = edited(content, [(place.start, place.end, before + part + between + head + new_body)])
        self._check_compiles(result, kernel)
        return result

    def _loop_over_parts(self, kernel: str, factor: int) -> str:
        arguments = ", ".join(["poem_part", *self._expanded.parameters_of(kernel)])
        barrier = "        barrier(CLK_LOCAL_MEM_FENCE); // the next part reuses the local memory"
        lines = [
            "{",
            "    #pragma unroll",
            f"    for (uint poem_part = 0; poem_part < {factor}; poem_part++) {{",
            f"        {kernel}_part({arguments});",
            *([barrier] if self._may_have_local_memory(kernel) else []),
            "    }",
            "}",
        ]
        return "\n".join(lines)

    def _may_have_local_memory(self, kernel: str) -> bool:
        """A typedef or a macro can hide that a parameter is local."""
        file = self._branches
        return bool(file.expanded(tokens(file.parameters[kernel]) | file.typedefs, _LOCAL) & _LOCAL)

    def _check_portable(self, kernel: str) -> None:
        file = self._branches
        if f"{kernel}_part" in file.bodies and "poem_part" in file.uses(kernel):
            raise PoemError("it is coarsened already; start from the original")
        if file.unread:
            raise PoemError(f"it may include {file.unread[0]}, which cannot be found to be checked; give -I")
        if query := next((query for query in _QUERIES if file.macros[query]), None):
            raise PoemError(f"a macro may replace {query}")
        if caller := next(
            (name for name in file.bodies if name not in (kernel, OUTSIDE) and kernel in file.uses(name)), None
        ):
            raise PoemError(f"{caller} calls it, and would get the work of several items")
        if variable := _VARIABLE.search(file.bodies[kernel]):
            raise _kernel_only(variable[1].decode())
        defined = {*file.bodies, *file.macros, *self._expanded.functions, "printf"}
        for name in file.with_helpers(kernel):
            words = file.uses(name, _WATCHED)
            who = f"its helper {name}" if name else "a function that a macro or an #if defines"
            if found := words & _UNTRANSLATABLE | set(filter(_OF_A_VENDOR.match, words)):
                raise PoemError(f"{name or who} uses {min(found)}, which may depend on the launch size")
            if name != kernel and (found := words & _QUERIES.keys()):
                raise PoemError(f"{who} calls {min(found)}; pass that value as an argument")
            if found := words & file.prototypes - defined - _WATCHED:
                raise PoemError(f"{min(found)} is defined elsewhere, and may depend on the launch size")

    def _check_head(self, kernel: str) -> None:
        """The new body passes on the parameters by name, so they must be the same in every branch."""
        file = self._branches
        if kernel in file.tangled or kernel in file.uses(OUTSIDE) or file.definitions[kernel] > 1:
            raise PoemError(_SEVERAL)
        telling = {",", *self._expanded.parameters_of(kernel)}
        for word in sorted(file.expanded(tokens(file.parameters[kernel]))):
            choices = file.macros.get(word, [])
            if len(choices) > 1 and any(file.expanded(macro) & telling for macro in choices):
                raise PoemError(f"an #if chooses its parameters, through {word}")

    def _check_compiles(self, content: bytes, kernel: str) -> None:
        text = Source(content).text
        try:
            self._clang.emit_llvm(text)
        except CompileError as error:
            if space := _KERNEL_ONLY.search(error.output):
                raise _kernel_only(space[1]) from error
            raise PoemError(f"the rewritten kernel does not compile: {error}") from error
        if f"{kernel}_part" not in KernelFile(self._clang.preprocess(text)).functions:
            raise PoemError(_SEVERAL)


def _kernel_only(space: str) -> PoemError:
    remedy = "pass it as an argument" if space == "local" else "move it out of the kernel"
    return PoemError(f"it declares a __{space} variable in its body; {remedy}")


def _own_queries(kernel: str, factor: int, dimension: int) -> str:
    """What precedes the old body, so that it sees the original launch.

    All four are replaced, as another branch of an `#if` may use those that this one does not.
    """
    lines = [f"// Coarsened: launch {kernel} with the global size in dimension {dimension} divided by {factor}."]
    names = {query: f"{kernel}_{query.removeprefix('get_')}" for query in _QUERIES}
    for query, name in names.items():
        value = f"poem_d == {dimension} ? {_QUERIES[query].format(factor=factor)} : {query}(poem_d)"
        lines.append(f"size_t {name}(uint poem_d, uint poem_part) {{ return {value}; }}")
    lines += [f"#define {query}(d) {name}(d, poem_part)" for query, name in names.items()]
    return "\n".join([*lines, ""])


def _only_definition(file: KernelFile, kernel: str) -> Definition:
    if kernel not in file.functions:
        raise PoemError("a macro, an #if or another file defines it")
    place, *others = file.functions[kernel]
    if others or file.has_directive_in_head(place):
        raise PoemError(_SEVERAL)
    return place
