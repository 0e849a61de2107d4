"""Concatenating a caller's text into a command or a query.

Few real functions run either, so both twins gain one. In the safe twin the text is bound, or is not in it.
"""

import re
from collections.abc import Callable, Iterator
from random import Random

from poem.tasks.scan.generate.flaws.code import HERE, Code, Flaw

_TEXT_PARAMETER = {"c": re.compile(r"(?:const )?char \* ?(\w+)\Z"), "java": re.compile(r"(?:final )?String (\w+)\Z")}
_COMMANDS = ("ls -l ", "rm -f ", "cat ", "ping -c 1 ", "tar xf ", "chmod 600 ", "/usr/bin/gzip ", "kill -HUP ")
_QUERIES = (
    "SELECT * FROM users WHERE name = ",
    "DELETE FROM jobs WHERE id = ",
    "update items set seen = 1 where key = ",
)
_Twins = tuple[list[str], list[str]]  # flawed and safe statements


def commands(code: Code, random: Random) -> Iterator[Flaw]:
    return _inserted(code, random, "CWE-78", _c_command if code.language == "c" else _java_command)


def queries(code: Code, random: Random) -> Iterator[Flaw]:
    return _inserted(code, random, "CWE-89", _c_query if code.language == "c" else _java_query)


def _inserted(code: Code, random: Random, cwe: str, write: Callable[[str, Random], _Twins]) -> Iterator[Flaw]:
    for text in _text_parameters(code):
        flawed, safe = write(text, random)
        if places := code.openings():
            place = random.choice(places)
            yield Flaw(cwe, [code.insert_before(place, *flawed)], [code.insert_before(place, *safe)])


def _text_parameters(code: Code) -> list[str]:
    declared = (" ".join(code.text(node).split()) for node in code.find("parameter_declaration", "formal_parameter"))
    return [found[1] for text in declared if (found := _TEXT_PARAMETER[code.language].match(text))]


def _c_filled(start: str, text: str, random: Random) -> _Twins:
    harmless = random.choice(('"default"', '"0"', '"/tmp/state"'))
    declaration = f"char request_[{random.choice((128, 256, 1024, 'BUFSIZ'))}];"
    if random.random() < 0.3:
        first = f'char request_[512] = "{start}";'
        return [first, f"{HERE}strncat(request_, {text}, 400);"], [first, f"strncat(request_, {harmless}, 400);"]
    fill = "snprintf(request_, sizeof(request_), "
    safe = random.choice((f'"{start}%s", {harmless}', f'"{start}%d", atoi({text})', f'"{start}%zu", strlen({text})'))
    return [declaration, f'{HERE}{fill}"{start}%s", {text});'], [declaration, f"{fill}{safe});"]


def _c_command(text: str, random: Random) -> _Twins:
    flawed, safe = _c_filled(random.choice(_COMMANDS), text, random)
    run = random.choice(("system(request_);", "int status_ = system(request_);", 'pclose(popen(request_, "r"));'))
    return [*flawed, run], [*safe, run]


def _c_query(text: str, random: Random) -> _Twins:
    flawed, safe = _c_filled(random.choice(_QUERIES), text, random)
    calls = ("sqlite3_exec(db, request_, NULL, NULL, NULL);", "mysql_query(db, request_);", "PQexec(db, request_);")
    run = random.choice(calls)
    return [*flawed, run], [*safe, run]


def _java_joined(start: str, value: str, random: Random) -> str:
    return random.choice(
        (
            f'"{start}" + {value}',
            f'"{start}\'" + {value} + "\'"',
            f'String.format("{start}%s", {value})',
            f'new StringBuilder("{start}").append({value}).toString()',
        )
    )


def _java_run(run: str, start: str, text: str, random: Random) -> _Twins:
    harmless = random.choice((f"Integer.parseInt({text})", f"{text}.length()", '"default"'))
    through_local, shape = random.random() < 0.6, random.random()

    def lines(value: str, mark: str) -> list[str]:
        joined = _java_joined(start, value, Random(shape))
        if through_local:
            return [f"{mark}String request_ = {joined};", run.format("request_")]
        return [mark + run.format(joined)]

    return lines(text, HERE), lines(harmless, "")


def _java_command(text: str, random: Random) -> _Twins:
    runs = ("Runtime.getRuntime().exec({});", "Process child_ = Runtime.getRuntime().exec({});")
    run = random.choice((*runs, 'new ProcessBuilder("sh", "-c", {}).start();'))
    return _java_run(run, random.choice(_COMMANDS), text, random)


def _java_query(text: str, random: Random) -> _Twins:
    runs = ("statement.execute({});", "ResultSet rows_ = statement.executeQuery({});", "statement.executeUpdate({});")
    start, run = random.choice(_QUERIES), random.choice((*runs, "entityManager.createQuery({}).getResultList();"))
    flawed, safe = _java_run(run, start, text, random)
    if random.random() < 0.4:
        safe = [f'prepared = connection.prepareStatement("{start}?");', f"prepared.setString(1, {text});"]
        safe.append("prepared.execute();")
    return flawed, safe
