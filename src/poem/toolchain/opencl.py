"""The parts of OpenCL C that a file gets only if it fails without them, since other files may define those names."""

import re
from dataclasses import replace
from functools import cache

from poem.toolchain.clang import OPENCL_PRELUDE, Clang

_EXTRAS = OPENCL_PRELUDE.with_name("opencl_extras.h")
_DECLARED = re.compile(r"^(?:#define|int) (\w+)", re.M)
_UNKNOWN = re.compile(
    r"error: (?:use of undeclared identifier|unknown type name|no matching function for call to) '(\w+)'"
)
# These errors name nothing: the file's own check of the version, and a macro in place of a kernel's head.
_MAY_LACK_A_MACRO = re.compile(rb"__OPENCL_VERSION__|__IMAGE_SUPPORT__|kernel_exec\b")
_TAKES_A_POINTER = re.compile(
    r"v(?:load|store)(?:a?_half)?\d*(?:_rt[enpz])?|fract|frexp|lgamma_r|modf|remquo|sincos|wait_group_events"
)
_SINCE_2_0 = re.compile(
    r"atomic_(?:u?int|u?long|half|float|double|flag|u?intptr_t|size_t|ptrdiff_t|init|work_item_fence)"
    r"|atomic_(?:load|store|exchange|compare_exchange_(?:strong|weak)|fetch_(?:add|sub|x?or|and|min|max)"
    r"|flag_(?:test_and_set|clear))(?:_explicit)?|memory_(?:order|scope)(?:_\w+)?"
    r"|work_group_(?:barrier|all|any|broadcast|(?:reduce|scan_(?:in|ex)clusive)_(?:add|min|max))"
    r"|get_(?:(?:global|local)_linear_id|enqueued_local_size|default_queue|fence)|to_(?:global|local|private)|ctz"
    r"|sub_group_\w+|get_(?:(?:enqueued_)?num_sub_groups|(?:max_)?sub_group_\w+)"
    r"|(?:queue|clk_event|ndrange|reserve_id)_t|enqueue_(?:kernel|marker)|pipe|(?:read|write)_pipe"
)


def with_extras(clang: Clang, source: bytes, diagnostics: str) -> Clang | None:
    """One that declares what the diagnostics miss, if that is part of OpenCL. A `-cl-std` in the flags still holds."""
    unknown = set(_UNKNOWN.findall(diagnostics))
    flags = ("-include", str(_EXTRAS), *clang.flags)
    if any(map(_SINCE_2_0.fullmatch, unknown)):
        return replace(clang, flags=("-cl-std=CL3.0", *flags))
    is_known = unknown & _extra_names() or any(map(_TAKES_A_POINTER.fullmatch, unknown))
    if is_known or (not unknown and _MAY_LACK_A_MACRO.search(source)):
        return replace(clang, flags=flags)
    return None


@cache
def _extra_names() -> set[str]:
    return set(_DECLARED.findall(_EXTRAS.read_text()))
