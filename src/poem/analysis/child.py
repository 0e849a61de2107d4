"""The child process that analyses procedures. Only its parent writes to it."""

import pickle

from poem.analysis.analyst import Analyst
from poem.support.collector import collector_paused
from poem.support.worker import serve

if __name__ == "__main__":
    analyst = Analyst()
    with collector_paused():
        serve(lambda request: pickle.dumps(analyst.answer(pickle.loads(request))))
