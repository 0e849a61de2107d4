"""Every family."""

from poem.synth.swift.families import bounds, exposure, injection, lifetime, numbers, parsing, paths, resources, trust
from poem.synth.swift.families.fragments import FRAGMENTS
from poem.synth.template import read_families

FAMILIES = read_families((injection, paths, bounds, lifetime, numbers, trust, parsing, resources, exposure), FRAGMENTS)
