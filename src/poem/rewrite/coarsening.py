"""Thread coarsening: each work-item of a smaller launch does the work of several of the original one.

The kernel's body becomes a function, so that a `return` ends one part alone and each part has fresh arguments. Part p
of work-item i is the original item `i + p * size`. That maps whole work-groups onto whole work-groups, so local ids,
barriers and local memory mean what they did, and neighbours still read neighbouring addresses.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from poem.errors import CompileError, PoemError
from poem.rewrite.kernels import KernelFile
from poem.syntax.c.definitions import Definition, items
from poem.syntax.source import Source
from poem.toolchain.clang import Clang

FACTORS = (1, 2, 4, 8, 16, 32)
MOST_FACTOR = 1024
# What each query gives in the coarsened dimension.
_QUERIES = {
    "get_global_id": "get_global_id(d) + part * get_global_size(d)",
    "get_global_size": "get_global_size(d) * {factor}",
    "get_group_id": "get_group_id(d) + part * get_num_groups(d)",
    "get_num_groups": "get_num_groups(d) * {factor}",
}
_UNTRANSLATABLE = {"get_global_linear_id", "enqueue_kernel", "asm", "__asm", "__asm__"}
_LOCAL = {"local", "__local"}
_NOT_A_NAME = re.compile(rb"\[[^\]]*\]|\b__attribute__\b")
_LINE_END = re.compile(rb"\r\n?|\n")
_KERNEL_ONLY = re.compile(r"non-kernel function variable cannot be declared in (\w+) address space")


def check_factor(factor: int) -> None:
    if not 1 <= factor <= MOST_FACTOR:
        raise PoemError(f"a factor must be from 1 to {MOST_FACTOR}, not {factor}")


class Coarsener:
    """Raises CompileError if the file does not compile."""

    def __init__(self, content: bytes, flags: Sequence[str] = (), folder: Path | None = None) -> None:
        self._clang = Clang("opencl", flags, folder)
        text = Source(content).text
        self._clang.emit_llvm(text)
        self._expanded = KernelFile(self._clang.preprocess(text))  # macros may hide a query or a parameter
        self.kernels = self._expanded.kernels

    def coarsened(self, content: bytes, kernel: str, factor: int, dimension: int = 0) -> bytes:
        """`content` is the file, perhaps with other kernels coarsened. Raises PoemError with the obstacle."""
        if factor == 1:
            return content
        file = KernelFile(content)
        place = _only_definition(file, kernel)
        self._check_portable(kernel)
        line_end = match[0] if (match := _LINE_END.search(content)) else b"\n"
        before, between, after = (
            part.encode().replace(b"\n", line_end) for part in self._frame(kernel, factor, dimension)
        )
        head, parameters = content[place.start : place.body], content[place.parameters[0] + 1 : place.parameters[1] - 1]
        own = b"uint poem_part" + (b", " + parameters if self._parameters(kernel) else b"")
        body = b"void %s_part(%s) %s" % (kernel.encode(), own, content[place.body : place.end])
        result = b"".join([content[: place.start], before, body, between, head, after, content[place.end :]])
        self._check_compiles(result, kernel)
        return result

    def _frame(self, kernel: str, factor: int, dimension: int) -> tuple[str, str, str]:
        """What precedes the old body, what follows it, and the kernel's new body."""
        before = [f"// Coarsened: launch {kernel} with the global size in dimension {dimension} divided by {factor}."]
        for query in _QUERIES:  # another branch of an `#if` may use those that this one does not
            value = _QUERIES[query].format(factor=factor)
            head = f"size_t {kernel}_{query.removeprefix('get_')}(uint d, uint part)"
            before.append(f"{head} {{ return d == {dimension} ? {value} : {query}(d); }}")
        before += [f"#define {query}(d) {kernel}_{query.removeprefix('get_')}(d, poem_part)" for query in _QUERIES]
        after = [
            "{",
            "    #pragma unroll",
            f"    for (uint poem_part = 0; poem_part < {factor}; poem_part++) {{",
            f"        {kernel}_part({', '.join(['poem_part', *self._parameters(kernel)])});",
            *["        barrier(CLK_LOCAL_MEM_FENCE); // the next part reuses the local memory"] * self._shares(kernel),
            "    }",
            "}",
        ]
        return (
            "\n".join([*before, ""]),
            "\n".join(["", *(f"#undef {query}" for query in _QUERIES), "", ""]),
            "\n".join(after),
        )

    def _parameters(self, kernel: str) -> list[str]:
        code, (start, end) = self._expanded.code, self._expanded.functions[kernel][0].parameters
        inside = _NOT_A_NAME.sub(b" ", code[start + 1 : end - 1])
        words = [inside[slice(*span)] for span in items(inside, 0, len(inside))]
        names = [part.split()[-1:] for part in b" ".join(w for w in words if not w.startswith(b"((")).split(b" ,")]
        return [re.findall(rb"\w+", name[0])[-1].decode() for name in names if name and name != [b"void"]]

    def _shares(self, kernel: str) -> bool:
        """Whether it may have local memory. A typedef can hide that."""
        file = self._expanded
        typedefs = (match.span() for match in re.finditer(rb"\btypedef\b[^;]*", file.code))
        return any(file.words(*span) & _LOCAL for span in (file.functions[kernel][0].parameters, *typedefs))

    def _check_portable(self, kernel: str) -> None:
        file = self._expanded
        if f"{kernel}_part" in file.functions and "poem_part" in file.words_in(kernel):
            raise PoemError("it is coarsened already; start from the original")
        if caller := next((name for name in file.functions if name != kernel and kernel in file.words_in(name)), None):
            raise PoemError(f"{caller} calls it, and would get the work of several items")
        for name in (kernel, *file.helpers_of(kernel)):
            words = file.words_in(name)
            if found := words & _UNTRANSLATABLE:
                raise PoemError(f"{name} uses {min(found)}, which may depend on the launch size")
            if name != kernel and (found := words & _QUERIES.keys()):
                raise PoemError(f"its helper {name} calls {min(found)}; pass that value as an argument")

    def _check_compiles(self, content: bytes, kernel: str) -> None:
        try:
            module = self._clang.emit_llvm(Source(content).text)
        except CompileError as error:
            if space := _KERNEL_ONLY.search(error.output):
                remedy = "pass it as an argument" if space[1] == "local" else "move it out of the kernel"
                raise PoemError(f"it declares a __{space[1]} variable in its body; {remedy}") from error
            raise PoemError(f"the rewritten kernel does not compile: {error}") from error
        if f"@{kernel}_part(".encode() not in module:
            raise PoemError("an #if chooses between several definitions of it")


def _only_definition(file: KernelFile, kernel: str) -> Definition:
    if kernel not in file.functions:
        raise PoemError("a macro, an #if or another file defines it")
    place, *others = file.functions[kernel]
    if others or b"#" in file.text[place.start : place.body]:
        raise PoemError("an #if chooses between several definitions of it")
    return place
