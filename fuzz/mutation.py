"""Mutations that keep a file's syntax, so that they get past its parser to the code that uses its values."""

import json
import re
from random import Random

import atheris

ODD_VALUES = """[null, true, 0, -1, 1, 2, 3, 0.5, 65, 100000, 2147483647, 1e30, 1000000000000000000000000000000, NaN,
    Infinity, "", "x", "n*n", "\\u0000", "\\ud800", "float64", "float16", "bfloat16", "int64", "bool", [], [[]], [0],
    [null], ["x", "x"], {}, {"x": 1}]"""
_WORD = re.compile(rb'("[^"\n]*"|[-\w$.@%!#]+)')


def as_json(content):
    """The values of JSON Lines, or None."""
    try:
        return [json.loads(line) for line in content.splitlines()] or None
    except (ValueError, RecursionError):
        return None


def as_lines(values):
    return "\n".join(map(json.dumps, values)).encode()


def of_json(content, most_bytes, seed):
    """Replace, drop or repeat one value, at any depth."""
    random, values = Random(seed), as_json(content)
    if values is None or random.random() < 0.05:
        return atheris.Mutate(content, most_bytes)
    parent, key = _place(values, random)
    value, choice = parent[key], random.random()
    if choice < 0.15:
        del parent[key]
    elif choice < 0.3 and isinstance(value, list):
        parent[key] = value * 2
    elif choice < 0.4:
        other, other_key = _place(values, random)
        parent[key] = json.loads(json.dumps(other[other_key]))
    elif choice < 0.6 and isinstance(value, str):
        text = value.encode(errors="replace")
        parent[key] = atheris.Mutate(text, len(text) + 20).decode(errors="replace")
    else:
        parent[key] = random.choice(json.loads(ODD_VALUES))
    return as_lines(values)[:most_bytes]


def _place(parent, random):
    key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    goes_deeper = parent[key] and isinstance(parent[key], dict | list) and random.random() < 0.85
    return _place(parent[key], random) if goes_deeper else (parent, key)


def of_words(content, most_bytes, seed):
    """Put another word of the same kind, or a mutated one, in one place of a word or in all."""
    random, parts = Random(seed), _WORD.split(content)
    if len(parts) < 2 or random.random() < 0.2:
        return atheris.Mutate(content, most_bytes)
    place = random.randrange(1, len(parts), 2)
    old = parts[place]
    new = random.choice([word for word in parts[1::2] if word[:1] == old[:1] or (word[:1] + old[:1]).isalpha()])
    if random.random() < 0.5:
        new = atheris.Mutate(old, len(old) + 8)
        new = old[:1] + b'"' + new + b'"' if old[:1] in b"%@" else new
        return b"".join(new if part == old else part for part in parts)[:most_bytes]
    return b"".join([*parts[:place], new, *parts[place + 1 :]])[:most_bytes]
