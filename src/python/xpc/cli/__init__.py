"""The xpc command. Each subcommand has a module of its own."""

import os
import signal
import sys
from typing import Annotated

import typer

from xpc import __version__
from xpc.base import progress
from xpc.base.errors import BuildError, InputError, SimulationError, choose
from xpc.cli import (
    area,
    boot,
    calibrate,
    cc,
    compare,
    doctor,
    figure,
    listing,
    module,
    report,
    reproduce,
    rerun,
    run,
    scan,
    setup,
    sweep,
    trace,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command("run", cls=run.Command)(run.run)
app.command("cc", context_settings={"ignore_unknown_options": True})(cc.cc)
app.command("boot")(boot.boot)
app.command("module")(module.module)
app.command("sweep")(sweep.sweep)
app.command("compare")(compare.compare)
app.command("report")(report.report)
app.command("figure")(figure.figure)
app.command("rerun")(rerun.rerun)
app.add_typer(trace.app, name="trace")
app.command("scan")(scan.scan)
app.command("reproduce")(reproduce.reproduce)
app.command("calibrate")(calibrate.calibrate)
app.command("area")(area.area)
app.command("list")(listing.list_all)
app.command("params")(listing.list_params)
app.command("doctor")(doctor.doctor)
app.command("setup")(setup.setup)


@app.callback(invoke_without_command=True)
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


def _dispatch(arguments: list[str]) -> int:
    try:
        if arguments and not arguments[0].startswith("-"):
            names = [c.name for c in app.registered_commands] + [
                g.name for g in app.registered_groups
            ]
            arguments[0] = choose("command", arguments[0], map(str, names))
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
