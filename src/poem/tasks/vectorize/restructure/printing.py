"""A reshaped nest as an edit of its file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from poem.frontend.c.lexing import last_before
from poem.frontend.edits import Edit, line_end_at
from poem.tasks.vectorize.restructure.checks import APART
from poem.tasks.vectorize.restructure.nest import Copy, Header, Item, Loop, Nest, Unprovable, copies_in, loops_in
from poem.tasks.vectorize.restructure.style import Comments, Line, Style, column_at, indent_at, lines_of, part_of
from poem.tasks.vectorize.restructure.text import Text
from poem.tasks.vectorize.restructure.transforms import renamed_variables

APART_DEFINITION = f"""#include <stddef.h>
/* Whether a[a_start] to a[a_end - 1] and b[b_start] to b[b_end - 1] share no byte. */
#ifndef {APART}
#define {APART}(a, a_start, a_end, b, b_start, b_end) \\
    ((size_t)(a) + (size_t)(a_end) * sizeof *(a) <= (size_t)(b) + (size_t)(b_start) * sizeof *(b) || \\
     (size_t)(b) + (size_t)(b_end) * sizeof *(b) <= (size_t)(a) + (size_t)(a_start) * sizeof *(a))
#endif
""".encode()
_CHECKED = "/* The first branch is faster, and gives the same results whenever this holds. */"
_JAMMED = "/* Unrolled and jammed: {} iterations share each inner loop. */"
_REST = "/* The iterations that are left over. */"
RESHAPED = re.compile("|".join(re.escape(it).replace(r"\{\}", r"\d+") for it in (_CHECKED, _JAMMED, _REST)))
_WIDTH = 100


def edit_of(nest: Nest, shape: Sequence[Item], checks: Sequence[str], text: Text, is_in_block: bool) -> Edit:
    """`is_in_block` says whether several statements may take the nest's place."""
    root = nest.root.header
    start, end = root.span[0], root.body[1]
    if not checks and (swapped := _swapped_headers(nest, shape, text)):
        return start, end, swapped.encode("latin-1")
    printer, column = _Printer(nest, text), column_at(text, start)
    is_alone = not checks and len(shape) == 1
    line_end = line_end_at(text.content.encode("latin-1"), start).decode()
    if is_in_block or is_alone:
        lines = printer.whole(shape, checks, column, is_first=False)
    else:
        previous = last_before(text.code, start) + 1
        is_next = not text[previous, start].strip() and text.code[previous - 1 : previous] in (b")", b"e")
        start, column = (previous, column_at(text, previous)) if is_next else (start, column)
        inside = printer.whole(shape, checks, column + printer.style.block_step, is_first=True)
        lines = printer.braced([(column, "")], inside, column)
        lines = lines if is_next else [(column, "{"), *inside, (column, "}")]
    own = indent_at(text, start)

    def indent(at: int) -> str:
        return own if at == column else printer.style.indent(at)

    new = lines[0][1] + "".join(line_end + (indent(at) + line if line else "") for at, line in lines[1:])
    is_commented = "//" in lines[-1][1] and text.content[end:].partition("\n")[0].strip()
    return start, end, (new + (line_end + own) * bool(is_commented)).encode("latin-1")


def _swapped_headers(nest: Nest, shape: Sequence[Item], text: Text) -> str | None:
    """If only the order of the `for` lines changes, no other byte does."""
    old, new = list(loops_in([nest.root])), list(loops_in(shape))
    if len(old) != len(new) or any(len(loop.body) > 1 for loop in old[:-1]) or old[-1].body != new[-1].body:
        return None
    ends = [loop.header.span[0] for loop in old[1:]] + [nest.root.header.body[1]]
    return "".join(text[b.header.span] + text[a.header.span[1], end] for a, b, end in zip(old, new, ends, strict=True))


class _Printer:
    def __init__(self, nest: Nest, text: Text) -> None:
        self._nest, self._text = nest, text
        self._span = nest.root.header.span[0], nest.root.header.body[1]
        self.style, self._comments = Style.near(text, self._span), Comments(text, nest.root)
        self._jammed: Header | None = None
        self._names: Mapping[str, Sequence[str]] = {}  # of each variable, by shift

    def whole(self, shape: Sequence[Item], checks: Sequence[str], column: int, is_first: bool) -> list[Line]:
        if not checks:
            return self._items(shape, column, is_first)
        inner = column + self.style.block_step
        test: list[Line] = [(column, f"if ({checks[0]}")]
        for check in checks[1:]:
            at, line = test.pop()
            fits = at + len(line) + len(check) + 7 <= _WIDTH
            test += [(at, f"{line} && {check}")] if fits else [(at, f"{line} &&"), (column + 4, check)]
        test[-1] = test[-1][0], test[-1][1] + ")"
        faster = self.braced(test, self._items(shape, inner, True), column)
        original = lines_of(self._text[self._span], column_at(self._text, self._span[0]), inner)
        otherwise = [(column, "} else")] if self.style.brace_step is None else [faster[-1], (column, "else")]
        return [(column, _CHECKED), *faster[:-1], *self.braced(otherwise, original, column)]

    def braced(self, head: Sequence[Line], body: Sequence[Line], column: int, comment: str = "") -> list[Line]:
        *before, (at, line) = head
        if self.style.brace_step is None:
            return [*before, (at, f"{line} {{{comment}"), *body, (column, "}")]
        brace = column + self.style.brace_step
        return [*before, (at, line + comment), (brace, "{"), *body, (brace, "}")]

    def _items(self, items: Sequence[Item], column: int, is_first: bool) -> list[Line]:
        """`is_first` says that they have a new block to themselves."""
        lines: list[Line] = []
        for index, item in enumerate(items):
            for span in self._comments.above.pop(part_of(item), ()):
                lines += lines_of(self._text[span], column_at(self._text, span[0]), column)
            if isinstance(item, Copy):
                lines += self._statement(item, column)
            elif item.role == "jammed":
                lines += self._unrolled(item, items[index + 1], column, is_first and len(items) == 2)
            elif item.role != "rest":
                lines += self._loop(item, self._header(item), column)
        return lines

    def _beside(self, item: Item) -> str:
        """A `//` comment comes last, since it would swallow any other."""
        comments = (" ".join(self._text[span].split()) for span in self._comments.beside.pop(part_of(item), ()))
        return "".join(f" {comment}" for comment in sorted(comments, key=lambda it: it.startswith("//")))

    def _header(self, loop: Loop) -> str:
        header = loop.header
        if loop.role != "tail":
            return self._text[header.span]
        start, first = self._text[header.parts[0]].partition("=")[0], header.limit + " + 1" * ("=" in header.comparison)
        test = f"{header.name} {header.comparison} {header.limit} + {loop.amount}"
        return f"for ({start.strip()} = {first}; {test}; {self._text.on_one_line(header.parts[2])})"

    def _loop(self, loop: Loop, header: str, column: int, declarations: Sequence[str] = ()) -> list[Line]:
        head, comment = lines_of(header, column_at(self._text, loop.header.span[0]), column), self._beside(loop)
        had_braces = self._text.code[loop.header.body[0]] == ord("{")
        if len(loop.body) == 1 and not (had_braces or declarations):
            (at, line), inner = head.pop(), column + self.style.step
            return [*head, (at, line + comment), *self._items(loop.body, inner, False)]
        inner = column + self.style.block_step
        body = [*((inner, line) for line in declarations), *self._items(loop.body, inner, not declarations)]
        return self.braced(head, body, column, comment)

    def _unrolled(self, loop: Loop, rest: Item, column: int, has_block: bool) -> list[Line]:
        assert isinstance(rest, Loop)
        header, (start, test, advance) = loop.header, map(self._text.on_one_line, loop.header.parts)
        needs_block = header.declares and not has_block
        inner = column + self.style.step * needs_block
        # A sum such as `i + 3` could overflow. This difference cannot, once the test before it holds.
        ends = (header.limit, header.name) if header.step > 0 else (header.name, header.limit)
        lowest = header.bounds[0].constant
        may_overflow = not header.is_unsigned and header.type.size < 8 and (lowest is None or lowest < 0)
        room = f"{'(long long)' * may_overflow}{' - '.join(ends)} {header.comparison.replace('<', '>')}"
        step = f"{header.name} {'+' if header.step > 0 else '-'}= {loop.amount * abs(header.step)}"
        first = (
            f"for ({start * (not header.declares)}; {test} && {room} {(loop.amount - 1) * abs(header.step)}; {step})"
        )
        self._jammed, self._names = header, self._fresh_names(rest, loop.amount)
        lines = [
            *[(inner, f"{start};")] * header.declares,
            (inner, _JAMMED.format(loop.amount)),
            *self._loop(loop, first, inner, list(self._declarations(rest))),
            (inner, _REST),
            *self._loop(rest, f"for (; {test}; {advance})", inner),
        ]
        return [(column, "{"), *lines, (column, "}")] if needs_block else lines

    def _fresh_names(self, loop: Loop, factor: int) -> dict[str, list[str]]:
        words, names = set(re.findall(r"\w+", self._text.content)), {}
        for key in renamed_variables(self._nest, loop):
            name = self._nest.variables[key].name
            fresh = (f"{name}_{number}" for number in count(1) if f"{name}_{number}" not in words)
            names[key] = [name, *(next(fresh) for _ in range(factor - 1))]
        return names

    def _declarations(self, loop: Loop) -> Iterator[str]:
        """Of the copies of those variables that no repeated statement declares."""
        statements = [copy.statement for copy in copies_in([loop])]
        declared = {key for statement in statements if not statement.is_bare for key in statement.declared_keys}
        variables = {self._nest.variables[key].name: key for key in self._names if key not in declared}
        for name, key in variables.items():
            if (words := self._nest.variables[key].declaration) is None:
                raise Unprovable(f"poem cannot copy the declaration of `{name}`")
            copies = self._names[key][1:]
            yield from (f"{words}{it};" for it in (copies if "*" in words else [", ".join(copies)]))

    def _statement(self, copy: Copy, column: int) -> list[Line]:
        (start, end), mentions = copy.statement.span, copy.statement.mentions
        changes: list[tuple[int, str, str]] = []
        if copy.shift and (header := self._jammed):
            changes += [
                (at, header.name, self._shifted(header, copy.shift, at)) for at in mentions.get(header.counter, ())
            ]
            changes += [(at, it[0], it[copy.shift]) for key, it in self._names.items() for at in mentions.get(key, ())]
        code = self._text[start, end]
        for at, old, new in sorted(changes, reverse=True):
            code = code[: at - start] + new + code[at - start + len(old) :]
        *lines, (at, last) = lines_of(code, column_at(self._text, start), column)
        return [*lines, (at, last + self._beside(copy))]

    def _shifted(self, header: Header, shift: int, at: int) -> str:
        value = f"{header.name} {'+' if header.step > 0 else '-'} {shift * abs(header.step)}"
        is_subscript = self._text.code[last_before(self._text.code, at)] == ord("[")
        return value if is_subscript and self._text.code[at + len(header.name)] == ord("]") else f"({value})"
