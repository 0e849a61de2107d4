import os
import shlex
import shutil
import subprocess
import sys

import pytest

SCRIPT = """
poem --show-completion | tail -1
poem --install-completion > /dev/null
source ~/.bashrc
function=$(complete -p poem | grep -o '_poem[a-z_]*')
offers() { COMP_WORDS=(poem "$@"); COMP_CWORD=$#; $function poem; echo "${COMPREPLY[@]}"; }
offers me
offers measure k
offers scan --thr
offers scan --format s
"""


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on PATH")
def test_bash_completes_commands_options_and_choices(tmp_path):
    (tmp_path / "poem").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m poem "$@"\n')
    (tmp_path / "poem").chmod(0o755)
    environment = os.environ | {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    shown, *offers = subprocess.check_output(["bash", "-c", SCRIPT], env=environment, text=True).splitlines()
    assert shown.startswith("complete ") and offers == ["measure", "kernels", "--threshold", "sarif"]
