"""The case studies by name, in the order in which `poem reproduce all` runs them."""

from poem.tasks.opencl.studies import coarsening, devmap
from poem.tasks.scan.study import run as vulnerability
from poem.tasks.vectorize.study import run as vectorization

STUDIES = {
    "devmap": devmap.STUDY,
    "coarsening": coarsening.STUDY,
    "vectorization": vectorization.STUDY,
    "vulnerability": vulnerability.STUDY,
}
