"""Every family."""

from poem.tasks.scan.generate.swift.families import (
    bounds,
    exposure,
    injection,
    lifetime,
    numbers,
    parsing,
    paths,
    resources,
    trust,
)
from poem.tasks.scan.generate.swift.families.fragments import FRAGMENTS
from poem.tasks.scan.generate.template import read_families

FAMILIES = read_families((injection, paths, bounds, lifetime, numbers, trust, parsing, resources, exposure), FRAGMENTS)
