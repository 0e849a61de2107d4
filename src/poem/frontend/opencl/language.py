"""OpenCL C: the C grammar, with the qualifiers that it does not know kept as plain tokens."""

import re
from dataclasses import replace
from functools import partial

from poem.frontend.c import language
from poem.frontend.c.outline import outline

QUALIFIERS = re.compile(rb"\b(?:__)?(?:kernel|global|local|constant|private|read_only|write_only|read_write)\b")

GRAMMAR = replace(language.GRAMMAR, outline=partial(outline, extra_keywords=QUALIFIERS))
