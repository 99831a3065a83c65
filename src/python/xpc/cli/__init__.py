"""The xpc command. Each subcommand has a module of its own."""

import importlib
import os
import signal
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from xpc import __version__
from xpc.base import progress
from xpc.base.errors import BuildError, InputError, SimulationError, choose

_COMMANDS = (
    "run",
    "cc",
    "boot",
    "module",
    "sweep",
    "compare",
    "report",
    "figure",
    "rerun",
    "scan",
    "reproduce",
    "calibrate",
    "area",
    "list",
    "params",
    "doctor",
    "setup",
    "trace",
)
_ELSEWHERE = {"list": ("listing", "list_all"), "params": ("listing", "list_params")}
"""Each other is the function of its name, in the module of its name."""


def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Hardware cross-domain calls for gem5.

    Exit status: 0 done, 1 the guest or the simulation failed, 2 bad input or something missing.
    """
    if version or context.invoked_subcommand is None:
        print(f"xpc {__version__}" if version else context.get_help())
        raise typer.Exit


def make_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    """Only the modules of these commands are imported, which saves much of a short run's time."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_top)
    for name in names:
        place, function = _ELSEWHERE.get(name, (name, name))
        module = importlib.import_module(f"xpc.cli.{place}")
        if name == "trace":
            app.add_typer(module.app, name=name)
        else:
            app.command(
                name,
                cls=module.Command if name == "run" else None,
                context_settings={"ignore_unknown_options": name == "cc"},
            )(getattr(module, function))
    return app


def _dispatch(arguments: list[str]) -> int:
    try:
        named = bool(arguments) and not arguments[0].startswith("-")
        if named:
            arguments[0] = choose("command", arguments[0], _COMMANDS)
        app = make_app(arguments[:1] if named else _COMMANDS)
        status = app(arguments, prog_name="xpc", standalone_mode=False) or 0
        sys.stdout.flush()
        return int(status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (KeyboardInterrupt, typer.Abort):
        return 128 + signal.SIGINT
    except SimulationError as error:
        progress.say(str(error))
        return 1
    except typer.TyperException as error:
        progress.say(error.format_message())
    except InputError as error:
        if isinstance(error, BuildError):
            sys.stderr.write(error.log)
        progress.say(str(error))
    except OSError as error:
        progress.say(f"{error.filename}: " * bool(error.filename) + str(error.strerror or error))
    return 2


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(_dispatch(sys.argv[1:]))
