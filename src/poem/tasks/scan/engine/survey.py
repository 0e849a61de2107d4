"""A first look at each unit, for the facts about the whole program that the analysis of one procedure needs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from poem.analysis.body import operands_of
from poem.program.index import UnitIndex
from poem.program.places import Address, Constant, Field, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Call, Load, Return, Statement, Store, Unit

Fact: TypeAlias = int | str | tuple[str, ...] | None
_PATTERN_MAKERS = ("java.util.regex.Pattern.compile", "NSRegularExpression.init", "Regex.init")


class Survey(NamedTuple):
    initial: Mapping[str, int | str]  # what initialisers give to globals and fields, and what functions return
    changed: Sequence[str]  # the globals and fields that something else may write


def survey(unit: Unit) -> Survey:
    initial: dict[str, int | str] = {}
    changed: set[str] = set()
    for procedure in unit.procedures:
        statements = [statement for block in procedure.blocks for statement in block.statements]
        initialises = procedure.is_initialiser or procedure.name == "<fields>"
        texts = _texts(statements) if initialises else {}
        for statement in statements:
            if isinstance(statement, Store) and (key := fact_key(statement.place, unit.language)):
                value = _literal(statement.value, texts)
                if initialises and value is not None and initial.setdefault(key, value) == value:
                    continue
                if statement.value is not None:
                    changed.add(key)
            if not isinstance(statement, Load):
                for operand in operands_of(statement):
                    if isinstance(operand, Address) and (key := fact_key(operand.place, unit.language)):
                        changed.add(key)
        if (result := _constant_result(statements)) is not None:
            initial[f"result {procedure.symbol}"] = result
    return Survey(initial, sorted(changed))


def whole_program_facts(surveys: Iterable[Survey], indexes: Iterable[UnitIndex]) -> dict[str, Fact]:
    """Under `value NAME`, `result SYMBOL` and `supertypes TYPE`. A text is also that of an object made from one."""
    facts: dict[str, Fact] = {}
    changed: set[str] = set()
    for one in surveys:
        changed.update(one.changed)
        changed.update(key for key, value in one.initial.items() if facts.setdefault(key, value) != value)
    for index in indexes:
        facts |= {f"supertypes {name}": tuple(supertypes) for name, supertypes in index.supertypes.items()}
    return {key: value for key, value in facts.items() if key not in changed}


def fact_key(place: Place, language: str) -> str | None:
    if not place.path:
        is_global = isinstance(place.base, Variable) and place.base.storage == "global"
        return f"value {place.base.name}" if isinstance(place.base, Variable) and is_global else None
    last = place.path[-1]
    return f"value {last.record}.{last.name}" if language != "c" and isinstance(last, Field) and last.record else None


def _literal(operand: Operand | None, texts: Mapping[Operand, str]) -> int | str | None:
    if isinstance(operand, Constant):
        return operand.value if isinstance(operand.value, int | str) else None
    return texts.get(operand) if isinstance(operand, Temporary) else None


def _texts(statements: Iterable[Statement]) -> dict[Operand, str]:
    """Of the values that are made from constant text alone, such as a compiled regular expression."""
    texts: dict[Operand, str] = {}
    for statement in statements:
        if isinstance(statement, Assign) and statement.operator == "+":
            pieces = [_literal(operand, texts) for operand in statement.operands]
            if all(isinstance(piece, str) for piece in pieces):
                texts[statement.target] = "".join(map(str, pieces))
        elif isinstance(statement, Call) and str(statement.callee).startswith(_PATTERN_MAKERS):
            text = _literal(statement.arguments[0], texts) if statement.arguments else None
            if isinstance(text, str):
                texts[statement.target] = text
    return texts


def _constant_result(statements: Iterable[Statement]) -> int | None:
    """Of a function that does nothing else, so that a call of it can be replaced by the number."""
    effects = [statement for statement in statements if not isinstance(statement, Load)]
    only = effects[0].value if len(effects) == 1 and isinstance(effects[0], Return) else None
    return only.value if isinstance(only, Constant) and isinstance(only.value, int) else None
