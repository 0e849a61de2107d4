"""Scanning C, C++, Java and Swift for flaws."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "scan": "command:scan",
        "train-scanner": "commands:train_scanner",
        "mine": "commands:mine",
        "import": "commands:import_",
        "generate flaws": "commands:flaws",
        "generate swift": "commands:swift",
    },
    studies={"vulnerability": "study.run:STUDY"},
    networks={"scanner": "detector.network:Detector"},
)
