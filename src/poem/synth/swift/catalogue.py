"""Every family."""

from poem.synth.swift.families import bounds, exposure, injection, lifetime, numbers, parsing, paths, resources, trust
from poem.synth.swift.families.fragments import FRAGMENTS
from poem.synth.template import read_families

FAMILIES = tuple(
    family
    for theme in (injection, paths, bounds, lifetime, numbers, trust, parsing, resources, exposure)
    for cwe, text in theme.TEMPLATES.items()
    for family in read_families(cwe, text, FRAGMENTS)
)
