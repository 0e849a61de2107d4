"""Scanning C, Java and Swift for flaws."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "scan": "commands.scan:scan",
        "train-scanner": "commands.scan:train_scanner",
        "mine": "commands.mine:mine",
        "import": "commands.importing:import_",
        "generate flaws": "commands.generate:flaws",
        "generate swift": "commands.generate:swift",
    },
    studies={"vulnerability": "study.run:STUDY"},
    networks={"scanner": "detector.network:Detector"},
)
