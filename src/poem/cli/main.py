"""The `poem` command: its subcommands, and what becomes of errors and warnings."""

import os
import signal
import sys
import warnings
from contextlib import suppress
from typing import Annotated, Any

import typer

from poem.catalogue import entries
from poem.cli.graph import graph
from poem.cli.output import FAILURE, FINDINGS, HasFindings, tell, write_text
from poem.cli.reproduce import data, reproduce
from poem.cli.signals import Interruptions
from poem.support.errors import PoemError, PoemWarning, describe
from poem.version import __version__

_BY_SIGNAL = 128  # a shell adds the signal's number
_INTERRUPTED, _PIPE_CLOSED = 130, 141

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
_GROUPS = {
    "generate": typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Make programs to learn from."),
    "measure": typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Time programs here, to learn from."),
}


def _add_commands() -> None:
    of_tasks = {words: load() for words, load in entries("commands").items()}
    for words, command in {"graph": graph, **of_tasks, "reproduce": reproduce, "data": data}.items():
        group, _, name = words.rpartition(" ")
        (_GROUPS[group] if group else app).command(name)(command)
    for name, commands in _GROUPS.items():
        app.add_typer(commands, name=name)


_add_commands()


def _print_version(asked: bool) -> None:
    if asked:
        write_text([f"poem {__version__}\n"])
        raise typer.Exit


@app.callback()
def _poem(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Program graphs from C, C++, OpenCL, Java and Swift, and a graph network that learns from them."""


def run(arguments: list[str]) -> int:
    """The exit status. What follows `--` is compiler flags."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    told: set[str] = set()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in told:
            told.add(str(message))
            tell(f"warning: {message}")

    try:
        with warnings.catch_warnings(action="ignore"):  # those of libraries are nothing that a user can act on
            warnings.simplefilter("always", PoemWarning)
            warnings.showwarning = show
            app(arguments[:end], prog_name="poem", obj=arguments[end + 1 :])
    except HasFindings:
        return FINDINGS
    except SystemExit as ending:
        if isinstance(ending.__context__, BrokenPipeError):
            return _PIPE_CLOSED
        return _INTERRUPTED if ending.code == _INTERRUPTED else FAILURE if ending.code else 0
    except (PoemError, OSError) as error:
        tell(describe(error))
    except MemoryError:
        tell("out of memory")
    except Exception as error:
        if type(error).__name__ == "OutOfMemoryError":  # torch's, which this module must not import
            tell("the GPU is out of memory; try --device cpu")
            return FAILURE
        if os.environ.get("POEM_DEBUG"):
            raise
        tell(f"a fault in poem, please report it (POEM_DEBUG=1 shows where): {error!r}")
    return FAILURE


def main() -> None:
    interruptions, status = Interruptions(), FAILURE
    with suppress(KeyboardInterrupt, OSError):  # the latter if stderr cannot be written
        try:
            status = run(sys.argv[1:])
        finally:
            interruptions.stop_listening()
            if interruptions.received:
                tell("interrupted")
    _drop_unwritable_output()
    if interruptions.received == signal.SIGINT:
        # Python then ends by the signal itself. A mere status would not stop a shell's loop.
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt
    sys.exit(_BY_SIGNAL + interruptions.received if interruptions.received else status)


def _drop_unwritable_output() -> None:
    """Python would try again as it ends, complain, and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
