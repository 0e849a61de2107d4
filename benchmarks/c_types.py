"""The share of a C project's uses of variables and fields that poem gives the type that Clang does.

python benchmarks/c_types.py 'FOLDER [CLANG FLAGS]'... [--files N] [--misses] [--out FILE]

poem reads each folder with no flags. Clang gets the flags, with paths from the folder, and dumps the syntax tree of a
seeded sample of the `.c` files that compile. A use is a name in a function that is evaluated, after macros expand.
Types are compared without typedefs and qualifiers, and with the lengths of arrays. Uses are matched by function, name
and type, and each use to which poem gives another type, or none, cancels a match of that name. That errs
against poem where an initialiser sets a field that has the name of a variable.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
from collections import Counter, defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

from poem.frontend.flags import parsing_flags
from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.project import JobMaker
from poem.frontend.syntax.source import Source
from poem.program.dump import type_text
from poem.program.loading import load_program
from poem.program.places import Address, Element, Variable
from poem.program.statements import Assign, Branch, Call, Load, Store
from poem.program.types import Array, Named, Pointer
from poem.support.errors import warn
from poem.toolchain.clang import Clang

TOP_LEVEL = re.compile(r"^[|`]-", re.M)
FUNCTION = re.compile(r"FunctionDecl [^'\n]* (\w+) '")
TYPEDEF = re.compile(r"TypedefDecl [^'\n]* (\w+) '([^']*)'")
VARIABLE_USE = re.compile(r"DeclRefExpr [^'\n]*'([^']*)'.* (?:Parm)?Var 0x\w+ '(\w+)' \S*'.*'$", re.M)
FIELD_USE = re.compile(r"MemberExpr [^'\n]*'([^']*)'.*(?:\.|->)(\w+) 0x\w+$", re.M)
IGNORED = re.compile(r"\b(?:const|volatile|restrict|__restrict)\b|__attribute__\(\(\w+\)\)")
UNNAMED = re.compile(r"(?:\w+::)*\((?:unnamed|anonymous)[^)]*\)")
BOOL = re.compile(r"\bbool\b")
SPECIFIER = re.compile(r"[\w\s]*")
LENGTH = re.compile(r"\[\d*\]$")
STAND_IN = re.compile(r"\((\w+) [0-9a-f]{8}\)")
LOCAL_MARK = re.compile(r" \([0-9a-f]{8}\)")


def closing(text, start):
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] in "([") - (text[position] in ")]")
        if depth == 0:
            return position
    return len(text)


def parameters_in(text):
    while text:
        commas = (at for at, mark in enumerate(text) if mark == ",")
        end = next((at for at in commas if text.count("(", 0, at) == text.count(")", 0, at)), len(text))
        yield text[:end].strip()
        text = text[end + 1 :]


def type_reader(typedefs):
    """From a type as Clang prints it to the same as `type_text` would."""

    def derived(base, declarator):
        declarator = declarator.strip()
        if not declarator:
            return base
        if declarator[0] == "*":
            return derived(base + "*", declarator[1:])
        end = closing(declarator, 0)
        inside, rest = declarator[1:end].strip(), declarator[end + 1 :]
        if declarator[0] == "[":
            return f"{derived(base, rest)}[{inside if inside.isdigit() else ''}]"
        if inside.startswith("*"):
            return derived(derived(base, rest), inside)
        parameters = [] if inside == "void" else [read(one) for one in parameters_in(inside)]
        return f"{base}({', '.join(LENGTH.sub('*', one) for one in parameters)})"

    @cache
    def read(text):
        if text == "...":
            return text
        text = BOOL.sub("_Bool", UNNAMED.sub("unnamed", IGNORED.sub("", text)))
        base = " ".join(SPECIFIER.match(text)[0].split())
        base = read(typedefs[base]) if typedefs.get(base, base) != base else base
        return derived(base, text[SPECIFIER.match(text).end() :]).replace("struct __va_list_tag[1]", "va_list")

    return lambda text: read(text).replace("struct __va_list_tag*", "va_list").replace("va_list*", "va_list")


def clang_uses(path, flags):
    """By function, how often each name has each type, and the file's typedefs. None if it does not compile."""
    command = Clang("c", flags, path.parent).command(
        ("-fsyntax-only", "-Xclang", "-ast-dump", "-fno-color-diagnostics")
    )
    run = subprocess.run(command, input=path.read_bytes(), cwd=path.parent, capture_output=True, check=False)
    if run.returncode:
        return None
    dump = run.stdout.decode(errors="replace")
    typedefs, uses = dict(TYPEDEF.findall(dump)), defaultdict(Counter)
    own = {function.name for function in grammar_of("c").outline(Source(path.read_bytes()).text).functions}
    read = type_reader(typedefs)
    for declaration in TOP_LEVEL.split(dump):
        if (function := FUNCTION.match(declaration)) and function[1] in own:
            found = VARIABLE_USE.findall(declaration) + FIELD_USE.findall(declaration)
            uses[function[1]].update((name, read(type_)) for type_, name in found)
    return uses, typedefs


def places_in(statement):
    if isinstance(statement, Load | Store):
        yield statement.place
    if isinstance(statement, Assign | Call):
        operands = statement.operands if isinstance(statement, Assign) else statement.arguments
    else:
        operands = [statement.condition if isinstance(statement, Branch) else getattr(statement, "value", None)]
    yield from (operand.place for operand in operands if isinstance(operand, Address))


def poem_uses(procedure, records):
    """Each name on each place's path, with its type."""
    statements = [statement for block in procedure.blocks for statement in block.statements]
    temporaries = {one.target: one.type for one in statements if isinstance(one, Assign | Call)}
    temporaries |= {one.target: one.place.type for one in statements if isinstance(one, Load)}
    for place in (place for statement in statements for place in places_in(statement)):
        if isinstance(place.base, Variable):
            type_ = procedure.variables.get(place.base, place.type)
            yield re.split("[:.]", place.base.name)[-1], type_
        else:
            type_ = pointer.target if isinstance(pointer := temporaries.get(place.base), Pointer) else None
        for number, part in enumerate(place.path, 1):
            if isinstance(part, Element):
                is_offset = number == 1 and not isinstance(place.base, Variable)
                type_ = type_ if is_offset else type_.element if isinstance(type_, Array) else None
                continue
            record = records.get(type_.name) if isinstance(type_, Named) else None
            type_ = place.type if number == len(place.path) else record and record.fields.get(part.name)
            yield part.name, type_


def spelled(type_, typedefs):
    """Clang calls a struct without a tag by its typedef."""
    text = LOCAL_MARK.sub("", type_text(type_)).replace("va_list*", "va_list")
    return STAND_IN.sub(lambda match: match[1] if typedefs.get(match[1], "").endswith(match[1]) else "unnamed", text)


def misses(truth, ours):
    """By name, how many of Clang's uses count as missed."""
    unmatched, wrong = Counter(), Counter()
    totals = Counter(name for name, _ in truth.elements())
    unmatched.update(name for name, _ in (truth - ours).elements())
    wrong.update(use[0] for use in ours.elements() if use not in truth)
    return (unmatched | wrong) & totals


def measure(folder, flags, most_files, show_misses):
    jobs = [job for job in JobMaker(Job("c", ir="source")).for_paths([folder], "c", warn) if job.path.endswith(".c")]
    random.Random(0).shuffle(jobs)
    given = parsing_flags(flags, "c", folder)
    dumped = ((job, clang_uses(Path(job.path), given)) for job in jobs)
    sample = dict(islice(((job, truth) for job, truth in dumped if truth and truth[0]), most_files))
    units = {unit.path: unit for unit in load_program(list(sample), workers=1).units}
    uses = missed = 0
    for job, (truth, typedefs) in sample.items():
        ours, unit = defaultdict(Counter), units.get(job.path)
        for procedure in unit.procedures if unit else ():
            name = procedure.symbol.removeprefix(f"{job.path}:").partition(".")[0]  # with those of its static locals
            if procedure.is_active or not ours[name]:
                found = poem_uses(procedure, unit.records)
                ours[name].update((used, spelled(type_, typedefs)) for used, type_ in found)
        for function, expected in truth.items():
            uses += expected.total()
            for name, count in misses(expected, ours[function]).items():
                missed += count
                if show_misses:
                    types = [sorted(type_ for one, type_ in side if one == name) for side in (expected, ours[function])]
                    print(f"{job.path}: {function}: {name} ({count}): Clang {types[0]}, poem {types[1]}")
    figures = {"c_files": len(jobs), "sampled": len(sample), "uses": uses, "missed": missed}
    return {
        "project": folder.name,
        "clang_flags": flags,
        **figures,
        "right": round(1 - missed / uses, 4) if uses else None,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="+", type=shlex.split)
    parser.add_argument("--files", type=int, default=30, help="the most files of one project")
    parser.add_argument("--misses", action="store_true", help="print each name that was missed")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    results = [measure(Path(top).resolve(), flags, options.files, options.misses) for top, *flags in options.projects]
    print(text := json.dumps(results, indent=1))
    if options.out:
        options.out.write_text(text + "\n")


if __name__ == "__main__":
    main()
