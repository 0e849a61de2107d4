"""Which machine a set of flags builds for."""

import re
from collections.abc import Sequence

from poem.support import machine

X86_64 = "x86_64-linux-gnu"
# Each family's names in a target triple. GPUs are not among them: Clang runs a program to ask which is installed.
_FAMILIES = {
    "x86": r"x86_64|amd64|i[3-6]86",
    "aarch64": r"aarch64(?:_be)?|arm64e?",
    "arm": r"(?:arm|thumb)(?:eb)?(?:v[\w.]+)?",
    "riscv": r"riscv(?:32|64)",
    "powerpc": r"(?:powerpc|ppc)(?:64)?(?:le)?",
    "s390x": r"s390x",
    "mips": r"mips(?:64)?(?:el)?",
    "loongarch": r"loongarch64",
    "wasm": r"wasm(?:32|64)",
}
TARGET = re.compile(rf"--target=(?:{'|'.join(_FAMILIES.values())})(?:-[\w.]+)*\Z")
X86_FEATURE = re.compile(r"-m(?:no-)?(?:s?sse|avx|fma|bmi|aes|pclmul|popcnt|f16c|sha)[\w.]*\Z")
_TARGET_OF_MARCH = {
    r"armv[89](?:\.\d)?-?a": "aarch64-linux-gnu",
    r"armv": "arm-linux-gnueabihf",
    r"rv64": "riscv64-linux-gnu",
    r"rv32": "riscv32-linux-gnu",
}


def last_value(flags: Sequence[str], prefix: str) -> str | None:
    return next((flag.removeprefix(prefix) for flag in reversed(flags) if flag.startswith(prefix)), None)


def family_of(target: str) -> str | None:
    architecture = target.partition("-")[0]
    return next((family for family, names in _FAMILIES.items() if re.fullmatch(names, architecture)), None)


def host_target() -> str:
    target = f"{machine.architecture()}-linux-gnu"
    return target + "eabihf" if family_of(target) == "arm" else target


def target_of(flags: Sequence[str]) -> str:
    """The one that they name, or else that of the CPU that they name, or else this machine's."""
    if named := last_value(flags, "--target="):
        return named
    march = last_value(flags, "-march=")
    if march and march != "native":
        return next((target for start, target in _TARGET_OF_MARCH.items() if re.match(start, march)), X86_64)
    return X86_64 if any(map(X86_FEATURE.match, flags)) else host_target()


def native_flags() -> tuple[str, ...]:
    """Outside x86, `-march` names only the instruction set, and `-mcpu` the CPU."""
    return "-O3", "-march=native" if family_of(host_target()) in ("x86", "s390x", "loongarch") else "-mcpu=native"
