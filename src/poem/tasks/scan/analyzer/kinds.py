"""The weakness that each of Clang's reports stands for, how often it is right, and how we word it."""

import re
from functools import cache
from typing import NamedTuple


class Kind(NamedTuple):
    checker: str  # the start of its name
    pattern: str  # found in Clang's message
    cwe: int
    score: float  # on a path that assumes nothing
    wording: str = ""  # in which {} is the variable; empty for Clang's own words
    doubt: float = 0.0  # what each branch costs that the path assumes after the flaw's cause


_KINDS = (
    Kind("security.ArrayBound", "", 787, 0.9, doubt=0.08),
    Kind("unix.Malloc", "after it is (released|freed)", 416, 0.9, "{} is used after its memory was released", 0.04),
    Kind("unix.Malloc", "already released|released memory", 415, 0.9, "{} is released twice", 0.04),
    Kind("unix.Malloc", "leak", 401, 0.85, "the memory that {} points to is never released", 0.03),
    Kind(
        "unix.Malloc", "offset by", 761, 0.85, "{} is released, but no longer points to the start of its memory", 0.03
    ),
    Kind("unix.Malloc", "not memory allocated|alloca", 590, 0.9, "{} is released, but is not on the heap", 0.07),
    Kind("unix.Malloc", "size zero", 131, 0.6, "{} is used, but was allocated with a size of zero"),
    Kind("unix.MallocSizeof", "", 131, 0.65),
    Kind("unix.MismatchedDeallocator", "", 762, 0.9),
    Kind("unix.Stream", "never closed", 775, 0.85, "the stream {} is never closed", 0.02),
    Kind("unix.Stream", "already closed", 910, 0.85, "the stream {} is used after it was closed", 0.03),
    Kind("unix.Stream", "might be NULL", 690, 0.8, "the stream {} is used, but opening it may have failed", 0.03),
    Kind("unix.cstring.NullArg", "", 476, 0.85, "{} is null where a library function reads or writes it", 0.08),
    Kind("unix.cstring.BadSizeArg", "", 787, 0.75),
    Kind("unix.StdCLibraryFunctions", "NULL", 476, 0.65),
    Kind("alpha.unix.cstring.BufferOverlap", "", 475, 0.75, doubt=0.06),
    Kind("core.NullDereference", "undefined", 457, 0.85, "the pointer {} is used before it has a value", 0.06),
    Kind("core.NullDereference", "", 476, 0.85, "{} is null where it is dereferenced", 0.08),
    Kind("core.NonNullParamChecker", "", 476, 0.85, "{} is null, and is passed where null is not allowed", 0.08),
    Kind("core.CallAndMessage", "null", 476, 0.85, "{} is null where it is called", 0.08),
    Kind(
        "core.CallAndMessage", "[Uu]ninitialized value|is uninit", 457, 0.85, "{} is used before it has a value", 0.06
    ),
    Kind("core.CallAndMessage", "uninitialized", 457, 0.6),
    Kind("core.DivideZero", "", 369, 0.85, "the divisor in {} is zero", 0.08),
    Kind("core.StackAddressEscape", "returned to caller", 562, 0.9),
    Kind("core.StackAddressEscape", "", 562, 0.6),
    Kind("core.UndefinedBinaryOperatorResult", "garbage", 457, 0.85, "{} is used before it has a value", 0.06),
    Kind("core.uninitialized", "", 457, 0.85, "{} is used before it has a value", 0.06),
    Kind("core.BitwiseShift", "", 1335, 0.8, doubt=0.11),
    Kind("core.VLASize", "", 131, 0.75, doubt=0.08),
    Kind("cplusplus.InnerPointer", "", 416, 0.9, "{} points into a string that has changed or is gone", 0.03),
    Kind("cplusplus.PlacementNew", "[Ss]torage provided", 787, 0.85),
    Kind("cplusplus.ArrayDelete", "", 762, 0.85),
    Kind("cplusplus.StringChecker", "", 476, 0.85, doubt=0.08),
    Kind("cplusplus.Move", "null smart pointer", 476, 0.85, doubt=0.05),
    Kind("cplusplus.Move", "", 672, 0.6),
    Kind("cplusplus.PureVirtualCall", "", 758, 0.85),
    Kind("security.PutenvStackArray", "", 562, 0.75),
    Kind("security.VAList", "", 457, 0.5),
    Kind("-Wfortify-source", "", 787, 0.8),
    Kind("-Wformat-overflow", "", 787, 0.85),
    Kind("-Warray-bounds", "", 787, 0.65),
    Kind("-Wstrncat-size", "", 787, 0.75),
    Kind("-Wreturn-stack-address", "", 562, 0.9),
    Kind("-Wdangling", "", 416, 0.8),
    Kind("-Wuninitialized", "when used here", 457, 0.8, "{} is used before it has a value"),
    Kind("-Wfree-nonheap-object", "", 590, 0.8),
    Kind("-Wmismatched-new-delete", "", 762, 0.85),
    Kind("-Wdelete-", "", 762, 0.6),
    Kind("-Wdivision-by-zero", "", 369, 0.8),
    Kind("-Wsizeof-", "", 467, 0.8),
    Kind("-Wmemsize-comparison", "", 131, 0.8),
    Kind("-Wmemset-transposed-args", "", 683, 0.75),
    Kind("-Wformat-insufficient-args", "", 685, 0.8),
    Kind("-Wshift-count-overflow", "", 1335, 0.75),
    Kind("-Winteger-overflow", "", 190, 0.8),
)
FAILED_ALLOCATION = Kind("", "", 690, 0.8, "{} is used, but the call that gave it may have returned null", 0.06)


@cache
def kind_of(checker: str, message: str) -> Kind | None:
    checker = re.sub(r"cplusplus\.NewDelete\w*", "unix.Malloc", checker)
    return next(
        (kind for kind in _KINDS if checker.startswith(kind.checker) and re.search(kind.pattern, message)), None
    )
