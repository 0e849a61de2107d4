"""Loop vectorization: which pragma makes a loop fastest?"""

from poem.catalogue import Task

TASK = Task(
    commands={
        "vectorize": "commands.vectorize:vectorize",
        "train-vectorizer": "commands.vectorize:train_vectorizer",
        "generate loops": "commands.measure:generate",
        "measure loops": "commands.measure:loops",
    },
    studies={"vectorization": "study.run:STUDY"},
    networks={"loops": "model.network:LoopNetwork"},
)
