"""Loop vectorization: which pragma makes a loop fastest?"""

from poem.catalogue import Task

TASK = Task(
    commands={
        "vectorize": "commands:vectorize",
        "train-vectorizer": "commands:train_vectorizer",
        "generate loops": "commands:generate",
        "measure loops": "commands:loops",
        "measure program": "commands:program",
    },
    studies={"vectorization": "study.run:STUDY"},
    networks={"loops": "model.network:LoopNetwork"},
)
