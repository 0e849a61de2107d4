"""The case studies by name, in the order in which `poem reproduce all` runs them."""

from poem.tasks import devmap
from poem.tasks.opencl import study as coarsening
from poem.tasks.vectorization import study as vectorization
from poem.tasks.vulnerability import study as vulnerability

STUDIES = {
    "devmap": devmap.STUDY,
    "coarsening": coarsening.STUDY,
    "vectorization": vectorization.STUDY,
    "vulnerability": vulnerability.STUDY,
}
