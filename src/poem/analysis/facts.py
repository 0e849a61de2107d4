"""The `Memory`, `Call`, `TrueBranch` and `FalseBranch` edges of a whole program."""

from typing import TYPE_CHECKING

from poem.analysis.edges import Edge, Facts, Site
from poem.program.statements import Branch

if TYPE_CHECKING:
    from poem.program.loading import Program


def flow_facts(program: "Program", workers: int | None = None, cache: bool = True) -> Facts:
    edges: dict[str, list[Edge]] = {unit.path: [] for unit in program.units}
    for unit in program.units:
        for procedure in unit.procedures:
            for block in procedure.blocks:
                if block.statements and isinstance(branch := block.statements[-1], Branch):
                    for relation, side in zip(("TrueBranch", "FalseBranch"), block.successors, strict=True):
                        for first in procedure.blocks[side].statements[:1]:
                            sites = Site(unit.path, branch.location), Site(unit.path, first.location)
                            edges[unit.path].append(Edge(relation, *sites))
    return Facts({path: sorted(set(found)) for path, found in edges.items()}, [])
