"""Scanning C, Java and Swift for flaws."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "scan": "commands.scan:scan",
        "train-scanner": "commands.scan:train_scanner",
        "mine": "commands.data:mine",
        "import": "commands.data:import_",
        "generate flaws": "commands.data:flaws",
        "generate swift": "commands.data:swift",
    },
    studies={"vulnerability": "study.run:STUDY"},
    networks={"scanner": "detector.network:Detector"},
)
