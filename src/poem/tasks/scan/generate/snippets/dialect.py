"""What a language's snippets are made of. They use the notation of `poem.tasks.scan.generate.template`, and:

$x $n             text and a number that a caller gives, or that come from outside the program
$u $k             text and a number that come from outside, as only that makes them a flaw
reject condition  gives up if it holds; dropped if the condition is empty
name_             a local, named so that it hides none of the function around it
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from poem.tasks.scan.generate.template import Family


@dataclass(frozen=True)
class Dialect:
    families: Sequence[Family]
    text_type: str
    number_type: str
    text_sources: Sequence[tuple[str, str]]  # any parameters, and an expression or the statements that fill `$to`
    number_of_text: str
    words: Mapping[str, str]  # each is chosen once for a pair
    unrelated: Sequence[str]
    signature: str
    failures: Mapping[str, str]  # for a result's type, how a function gives up; "" stands for any other
