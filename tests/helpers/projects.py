"""Small C projects on disk."""

from poem.frontend.job import Job
from poem.frontend.project import JobMaker
from poem.program.index import calls_in
from poem.program.loading import load_program
from poem.support.errors import raise_error


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def load_project(*paths, flags=(), on_error=raise_error, **settings):
    maker = JobMaker(Job("c", ir="source", relations="extended", **settings), flags)
    return load_program(maker.for_paths(paths, None, on_error), 1, on_error)


def callees(procedure):
    return [call.callee for call in calls_in(procedure)]
