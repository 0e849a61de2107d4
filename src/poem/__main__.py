"""The command's entry point."""

import signal


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # while loading there is nothing to save, and no traceback to show
    from poem.cli import main as command

    command.main()


if __name__ == "__main__":
    main()
