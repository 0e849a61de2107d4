"""The child process that summarises units. Only its parent writes to it."""

import pickle

from poem.support.worker import serve
from poem.tasks.scan.engine.summarising import Summariser

if __name__ == "__main__":
    summariser = Summariser()
    serve(lambda request: summariser.answer(pickle.loads(request)))
