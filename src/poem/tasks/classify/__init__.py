"""Learning your own labels from a table of code."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "train": "commands.models:train",
        "predict": "commands.models:predict",
        "explain": "commands.models:explain",
        "embed": "commands.models:embed",
        "evaluate": "commands.evaluation:evaluate",
        "search": "commands.search:search",
        "info": "commands.models:info",
    },
    datasets={"demo": "demo:DEMO"},
)
