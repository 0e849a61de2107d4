"""Templates by theme. `poem.synth.swift.template` explains their notation."""
