"""The command line."""

import argparse
import atexit
import gc
import importlib
import json
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from .._report import one_line, table
from ..execution.outputs import protecting_inputs


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {one_line(message)} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    summary = "Pattern recognition on graphs, sequences, strings and vectors."
    parser = _Parser(prog="spare", description=summary)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for _, name, _ in pkgutil.iter_modules([os.path.join(__path__[0], "commands")]):
        module = importlib.import_module(f"{__name__}.commands.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        module.configure(command)
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        command.set_defaults(run=module.run)
    return parser


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command; return 0, or 2 after a line that explains a mistake."""
    if argv is None:
        # The process is ours. Most of its objects come from imports and live to its end, and
        # searching them for garbage, above all at exit, can take a fifth of a command's time.
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
    arguments = _parser().parse_args(argv)

    def say(message: object, *_: object) -> None:
        print(f"spare {arguments.command}: {one_line(str(message))}", file=sys.stderr)

    try:
        with warnings.catch_warnings(), protecting_inputs():
            warnings.showwarning = say  # type: ignore[assignment]
            result = arguments.run(arguments)
        print(json.dumps(result, indent=2, default=_plain) if arguments.json else table(result))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, MemoryError, RuntimeError, ModuleNotFoundError) as error:
        say(error)
        return 2
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    return 0
