"""Learning your own labels from a table of code."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "train": "commands:train",
        "predict": "commands:predict",
        "explain": "commands:explain",
        "embed": "commands:embed",
        "similar": "commands:similar",
        "evaluate": "commands:evaluate",
        "search": "commands:search",
        "info": "commands:info",
    },
    datasets={"demo": "demo:DEMO"},
)
