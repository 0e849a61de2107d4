"""As much of Swift's standard library as is needed to keep track of the program's own types."""

import re

from poem.program.swift.module import SCALARS
from poem.program.types import Array, Named, Signature, Type

STRING = Named("String")
RANGE = Named("Range", (SCALARS["Int"],))
_GIVE_AN_ELEMENT = frozenset("first last min max randomElement popLast remove removeFirst removeLast".split())
_GIVE_AN_ARRAY = frozenset("filter sorted reversed shuffled prefix suffix dropFirst dropLast lazy".split())
_VISIT_ELEMENTS = frozenset("forEach map compactMap flatMap filter first last contains allSatisfy firstIndex".split())
# Those that give a value of the type that they are told, as in `decode(User.self, from: data)`.
TAKE_A_TYPE = frozenset("decode decodeIfPresent decodeObject unarchivedObject get require".split())
_FREE_FUNCTIONS = frozenset(
    "print debugPrint dump min max zip stride type swap sequence repeatElement readLine assert assertionFailure "
    "precondition preconditionFailure fatalError unsafeBitCast numericCast autoreleasepool withUnsafePointer "
    "withUnsafeMutablePointer withCheckedContinuation withCheckedThrowingContinuation withTaskGroup "
    "withThrowingTaskGroup".split()
)
_METHODS_LIKE_C = frozenset(
    "append appending contains filter map reduce prefix suffix insert remove merging get post put patch delete "
    "grouped group raw execute prepare run load set add".split()
)


def element_type(collection: Type | None) -> Type | None:
    if isinstance(collection, Named) and collection.name in ("Dictionary", "Set", "Range") and collection.arguments:
        return collection.arguments[-1]
    if isinstance(collection, Named) and collection.name == "Data":
        return SCALARS["UInt8"]
    return collection.element if isinstance(collection, Array) else None


def member_type(whole: Type | None, name: str) -> Type | None:
    """That of a property, or of a method's result."""
    if not isinstance(whole, Array):
        return None
    return whole.element if name in _GIVE_AN_ELEMENT else whole if name in _GIVE_AN_ARRAY else None


def closure_type(whole: Type | None, name: str) -> Signature | None:
    """That of the closure which a method takes."""
    return Signature(None, (whole.element,)) if isinstance(whole, Array) and name in _VISIT_ELEMENTS else None


def looks_like_type(name: str) -> bool:
    """For a name that nothing declares. `CC_MD5` and `SQLITE_OK` come from C."""
    return re.fullmatch(r"_*[A-Z][^_]*", name) is not None


def looks_like_constant(name: str) -> bool:
    return re.match(r"k?[A-Z]", name) is not None


def is_free_function(name: str, labels: list[str]) -> bool:
    """A guess for a name that nothing declares, inside an extension of a library's type. C has no labels."""
    looks_like_c = name.islower() and name not in _METHODS_LIKE_C and set(labels) == {"_"}
    return name in _FREE_FUNCTIONS or "_" in name or looks_like_c
