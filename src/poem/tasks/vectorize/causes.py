"""Why a loop is left alone, in plain words, and what would unlock it. A flag is named only after Clang has tried it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from poem.frontend.edits import edited
from poem.support.errors import CompileError
from poem.tasks.vectorize.advice import Advice, AdvisedFile
from poem.tasks.vectorize.choosing import DECLINED, NO_GAIN, REORDERS, sure_reshapings
from poem.tasks.vectorize.pragmas import AFTER_MACRO, HAS_PRAGMA, IN_MACRO, MAKES_ERROR
from poem.tasks.vectorize.vectorizer import SCALAR

NOT_COMPILED = "it is not compiled under these defines"
NOT_FASTER = "no setting made it faster"
_MEASURE = "--verify would measure other settings, with your --build and --run"
_REMEDIES = {
    IN_MACRO: "write the loop in a function",
    HAS_PRAGMA: "remove that pragma",
    AFTER_MACRO: "end the macro with a semicolon, if it is a statement",
    MAKES_ERROR: "leave -Wpass-failed to the command line",
    REORDERS: "--allow-reassociation",
    NOT_COMPILED: "give the build's -D flags after --, or its compile_commands.json",
}
# The first that matches any of Clang's remarks on a loop: a pattern, the cause, and the remedy.
_CAUSES = [
    (r"into a call to llvm\.(mem[a-z]+)", r"Clang replaces it by a call of \1", None),
    (r"completely unrolled", "Clang unrolls it completely", None),
    (r"Loop deleted", "Clang removes it, since it can tell its result", None),
    (r"vectorized loop", None, None),
    (
        r"(?:library )?call (?:instruction )?cannot be",
        "it calls a function that has no vector form",
        "let the callee be inlined, or move the call to a loop of its own",
    ),
    (
        r"early exit|uncountable|could not determine number|control flow is not understood",
        "its number of iterations is not known when it starts",
        "find the end first, and then loop up to it without `break` or `return`",
    ),
    (
        r"Unsafe indirect dependence|cannot identify array bounds",
        "it indexes an array by computed values, so two iterations may touch one element",
        "declare the arrays `restrict`, if the one that it writes is not also read",
    ),
    (
        r"unsafe dependent memory|invariant address",
        "an iteration reads memory that an earlier one may have written",
        "keep a running value in a local variable, or write to another array than it reads",
    ),
    (r"reorder floating-point", REORDERS, _REMEDIES[REORDERS]),
    (
        r"reorder memory|too many memory checks|runtime pointer checks",
        "it uses too many arrays that may overlap",
        "declare the pointers `restrict`",
    ),
    (
        r"could not be identified as reduction|loop induction variable",
        "each iteration needs a value from the one before",
        "only a sum, product, minimum, maximum or bitwise combination can be spread over lanes",
    ),
    (r"contains a switch", "it holds a `switch`", "use `if` or a table"),
    (r"volatile|atomic", "it touches volatile or atomic memory", "work on a plain copy"),
    (
        r"cannot be substituted for a select|conditionally executed",
        "one of its branches cannot be run for some lanes only",
        "compute both sides, and choose with `?:`",
    ),
    (
        r"cost-model|not beneficial|small trip count|trip count is below",
        "Clang expects vector code to be slower",
        _MEASURE,
    ),
    (r"loop not vectorized: (.*)", r"Clang cannot vectorize it: \1", None),
]
_LIBRARY = ("-fno-math-errno", "-fveclib=libmvec")
_NO_NANS = ("-ffinite-math-only", "-fno-signed-zeros")
_FLAGS = {
    _LIBRARY[:1]: "a math function in it must set `errno`",
    _NO_NANS: "its floating-point minimum or maximum depends on the order, if there are NaNs or negative zeros",
    _LIBRARY: "it calls a math function, whose vector form rounds differently",
    ("-ffast-math",): "the rules of floating-point arithmetic forbid it",
    ("-ffast-math", *_LIBRARY[1:]): "the rules of floating-point arithmetic forbid it",
}
_CONDITIONAL_SUM = "it adds to a floating-point sum under a condition, which no pragma lets Clang reorder"
_UNCONDITIONALLY = "always add, as in `sum += test ? x : 0`, and give --allow-reassociation"
_FLOATS = re.compile(r"\b(?:float|double)\b|^call")
_PROBE = re.compile(rb"poem_loop_at_(\d+)")


def explain(file: AdvisedFile, restructures: bool) -> None:
    """For each loop that was considered, and has no better reason yet."""
    alone = [advice for advice in file.advice if not advice.is_changed]
    unknown = [advice for advice in alone if advice.reason in (None, NO_GAIN, NOT_FASTER, DECLINED)]
    blocked = [advice for advice in unknown if _from_remarks(file, advice) and advice.loop]
    _name_missing(file, [advice for advice in alone if advice.reason is None])
    _try_flags(file, [it for it in blocked if it.loop and any(map(_FLOATS.search, it.loop.graph.words))])
    for advice in alone:
        advice.remedy = _REMEDIES.get(advice.reason or "", advice.remedy)
        around = [span for span in file.objections if span[0] <= advice.site.start < span[1]]
        if around and restructures and advice.loop:
            advice.reason = f"{advice.reason}; its nest is not reshaped, as {file.objections[max(around)]}"
    for change in [] if restructures else sure_reshapings(file):
        for advice in file.within(change.span):
            advice.remedy = None if advice.is_changed else "--restructure"


def _from_remarks(file: AdvisedFile, advice: Advice) -> bool:
    """Whether something keeps Clang from vectorizing it."""
    if advice.loop and advice.loop.default != SCALAR:
        outcome = NO_GAIN if advice.reason == DECLINED else advice.reason
        advice.reason = f"Clang gives it {advice.loop.default} already, and {outcome}"
        advice.remedy = None if advice.reason.endswith(NOT_FASTER) else _MEASURE
        return False
    if advice.site.position in file.analysis.outer_loops:
        advice.reason = "a function with a loop is inlined into it, and Clang vectorizes only innermost loops"
        return False
    remarks = "\n".join(file.analysis.remarks.get(advice.site.position, ()))
    # Some inlined copies of a loop may be gone, and others not.
    for pattern, cause, remedy in _CAUSES[3:] if advice.loop else _CAUSES:
        if cause and (found := re.search(pattern, remarks)):
            advice.reason, advice.remedy = found.expand(cause), remedy
            return remedy != _MEASURE and cause != REORDERS
    return False


def _name_missing(file: AdvisedFile, missing: Sequence[Advice]) -> None:
    """Those of which Clang says nothing. A word before each shows whether the preprocessor keeps it."""
    if not missing:
        return
    words = [(it.site.start, it.site.start, b" poem_loop_at_%d " % it.site.start) for it in missing]
    kept = set(map(int, _PROBE.findall(file.compiler.preprocess(edited(file.loops.source.text, words)))))
    for advice in missing:
        is_kept = advice.site.start in kept
        advice.reason = "Clang drops it as unused, or merges it with other code" if is_kept else NOT_COMPILED


def _try_flags(file: AdvisedFile, blocked: Sequence[Advice]) -> None:
    def unlocked(flags: Sequence[str], loops: Sequence[Advice]) -> list[Advice]:
        with suppress(CompileError):  # not every target has a vector library
            if loops:
                compiler = replace(file.compiler, flags=(*file.compiler.flags, *flags))
                report = compiler.report(file.loops.source.text, keep_order=False)
                return [advice for advice in loops if report.done_at(advice.site.position).vf > 1]
        return []

    *narrow, widest = _FLAGS
    pending = unlocked(widest, blocked)
    for flags, cause in _FLAGS.items():
        for advice in unlocked(flags, pending) if flags in narrow else list(pending):
            advice.reason, advice.remedy = cause, f"build with {' '.join(flags)}"
            if flags == ("-ffast-math",) and advice.loop and _is_conditional_sum(advice.loop.graph.words):
                advice.reason, advice.remedy = _CONDITIONAL_SUM, f"{_UNCONDITIONALLY}, or {advice.remedy}"
            pending.remove(advice)


def _is_conditional_sum(labels: Sequence[str]) -> bool:
    return all(
        any(re.match(rf"{opcode} (?:float|double)", it) for it in labels)
        for opcode in ("phi", "select", "f(?:add|sub)")
    )
