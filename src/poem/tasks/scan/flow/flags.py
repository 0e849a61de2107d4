"""What may be known of an untrusted value. Each flag makes it safer, so that two paths meet in the flags they share."""

from collections.abc import Iterable

(
    UPPER,  # it, or its length, was found to be below a constant
    LIMITED,  # or below something that is not constant
    LOWER,  # it is not negative
    NONZERO,
    FLOOR,  # it was found to be above something, so a little may be subtracted
    SIZED,  # a buffer was allocated to fit it
    COMPARED,  # with whatever result
    INDIRECT,  # it is only the length of untrusted data, or a position in it
    SCALAR,  # the flags above are about its value, and not its length
    NUMBER,  # a scalar that is no character
    EXACT,  # it equals something trusted
    UNSCALED,  # no arithmetic may have made it overflow
    UNWRAPPED,  # no subtraction may have made it wrap around
    NORMALISED,
    PREFIXED,  # a check of its prefix has passed; only on an edge
    ALONE,  # no text was put before it
    BEHIND_UNKNOWN,  # text that is not known was put before it
    ANYWHERE,  # no constant folder was put before it
    SHARED,  # it lay in a field between two calls whose order is not known
) = (1 << bit for bit in range(19))

ABOUT_SIZE = UPPER | LIMITED | LOWER | NONZERO | FLOOR | SIZED | COMPARED | INDIRECT
NO_BOUND = 1 << 64

CHARACTERS = (";", "|", "&", "$", "`", "'", '"', "<", "/", "..", ".", "\n", "*", "(", "%", ":", "{")
_FIRST_ABSENT = 19
_FIRST_INSPECTED = _FIRST_ABSENT + len(CHARACTERS)
_FIRST_WEAKNESS = _FIRST_INSPECTED + len(CHARACTERS)
ABOUT_TEXT = -1 << _FIRST_ABSENT


def absent(characters: Iterable[str]) -> int:
    """They are not in the text, or are escaped."""
    return sum({1 << _FIRST_ABSENT + CHARACTERS.index(one) for one in characters if one in CHARACTERS})


def inspected(characters: Iterable[str]) -> int:
    """A loop looks for them, and so probably deals with them."""
    return absent(characters) << len(CHARACTERS)


def safe_for(*weaknesses: int) -> int:
    """For all, if none is named."""
    return sum({1 << _FIRST_WEAKNESS + cwe for cwe in weaknesses}) or EXACT


SAFE_PATH, SAFE_ADDRESS = safe_for(22), safe_for(601, 918)
