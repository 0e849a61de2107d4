import errno
import os
import subprocess

from poem.support.children import Child


def test_a_child_that_ended_unnoticed_can_be_killed_on_macos(monkeypatch):
    def answer_as_macos(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "killpg", answer_as_macos)
    with Child(["true"], stdout=subprocess.PIPE) as child:
        child.stdout.read()
        child.kill()
    assert child.returncode is not None
