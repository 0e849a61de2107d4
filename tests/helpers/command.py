import json
from typing import NamedTuple

from poem.cli.main import run


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def is_refusal(self, *words):
        """Exit status 2 and one line on stderr, which has all the words."""
        assert (self.status, len(self.err.splitlines())) == (2, 1), self
        assert "fault in poem" not in self.err
        return all(word in self.err for word in words)


def run_poem(capfd, arguments):
    capfd.readouterr()
    status = run([str(argument) for argument in arguments])
    return Result(status, *capfd.readouterr())
