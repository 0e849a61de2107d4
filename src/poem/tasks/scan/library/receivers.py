"""Naming the library methods and fields that lowering could not, from the types that models give."""

from collections.abc import Callable

from poem.program.statements import Unit
from poem.tasks.scan.library.lookup import Rules


def resolve_receivers(unit: Unit, rules: Callable[[str, str], Rules]) -> None:
    """In place."""
