import subprocess
from pathlib import Path


def git(*arguments, cwd=None):
    settings = ("user.name=test", "user.email=test@example.com", "protocol.file.allow=always")
    command = ["git", *(word for one in settings for word in ("-c", one)), *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def commit(cwd=None):
    git("init", "-q", cwd=cwd)
    git("add", "-A", cwd=cwd)
    git("commit", "-qm", "more", cwd=cwd)


def make(root, files):
    for name, text in files.items():
        Path(root, name).parent.mkdir(parents=True, exist_ok=True)
        Path(root, name).write_text(text)


def snapshot(root):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in Path(root).rglob("*")}
