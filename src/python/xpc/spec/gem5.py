"""Finds the user's gem5, and checks that the add-on can be built against it."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from xpc.base import digests, memo, progress
from xpc.base.errors import InputError, UnfitError
from xpc.base.paths import ROOT, cache_dir, config_dir, write_atomically
from xpc.isas import ISAS
from xpc.spec import handover

TESTED = ("24.0", "24.1", "25.0", "25.1")
CONFIG_VERSION = 1
_PROBE = "configs/xpc/probe.py"
_PROBE_SECONDS = 120


@dataclass(frozen=True)
class Gem5:
    binary: Path
    identity: tuple[int, ...]
    sha256: str
    version: str
    isas: tuple[str, ...]
    protocols: tuple[str, ...]
    """Ruby's."""
    source: Path
    python_include: Path

    def require(self, isa: str) -> None:
        if isa not in self.isas:
            raise UnfitError(
                f"{self.binary} was built without the ISA {isa}; it has {', '.join(self.isas)}"
            )

    def changed(self) -> bool:
        """Since it was inspected. A backup's hard link, or a chmod, is no change."""
        touched = _identity(self.binary) != self.identity
        return touched and digests.of_file(self.binary) != self.sha256


def command(binary: Path, outdir: Path) -> list[str]:
    """The start of every gem5 command line of ours."""
    return [str(binary), "--listener-mode=off", "--quiet", "--dot-config=", f"--outdir={outdir}"]


def script_command(
    binary: Path,
    description: handover.Emulation | handover.Launch | handover.Live,
    outdir: Path,
    scratch: Path,
) -> list[str]:
    """Starts the mode's script on a finished description, which goes in `scratch`."""
    (scratch / "description.json").write_text(handover.to_json(description))
    script = {handover.Launch: "fs.py", handover.Live: "sel4.py"}.get(type(description), "se.py")
    return [
        *command(binary, outdir),
        *(["--debug-file=debug.log"] if description.debug_flags else []),
        str(ROOT / "configs/xpc" / script),
        f"--description={scratch / 'description.json'}",
    ]


def environment() -> dict[str, str]:
    """gem5 has an interpreter of its own, which the settings for ours would mislead."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def last_words(log: Path) -> str | None:
    """The line of a simulator's log that says why it failed."""
    with log.open(errors="replace") as lines:
        marked = filter(re.compile(r"fatal: |panic: |Assertion|Error: |error while").search, lines)
        return next(iter(deque(marked, 1)), "").strip() or None


def _config_file() -> Path:
    return config_dir() / "config.json"


def register(binary: Path | None) -> None:
    stored = {"version": CONFIG_VERSION, "gem5": binary and str(binary)}
    write_atomically(_config_file(), json.dumps(stored, indent=2) + "\n")


@memo.reads_files
def locate(option: Path | None = None) -> Path | None:
    """The option, then $GEM5, then what `xpc setup` stored."""
    if chosen := option or os.environ.get("GEM5"):
        return Path(chosen)
    try:
        stored = json.loads(_config_file().read_text())["gem5"]
        return None if stored is None else Path(stored)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{_config_file()} is damaged; run `xpc setup --gem5 PATH`") from None


def _probe(binary: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        with suppress(OSError, ValueError, subprocess.TimeoutExpired):
            subprocess.run(
                [*command(binary, Path(folder)), str(ROOT / _PROBE)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=environment(),
                timeout=_PROBE_SECONDS,
            )
            facts: dict[str, Any] = json.loads((Path(folder) / "probe.json").read_text())
            return {**facts, "sha256": digests.of_file(binary)}
        raise InputError(f"{binary} does not run as a gem5; name a gem5.opt")


def _identity(binary: Path) -> tuple[int, ...]:
    """Changes whenever the file is touched."""
    stat = binary.stat()
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _facts(binary: Path) -> dict[str, Any]:
    """What the binary says of itself. Remembered for as long as the file is untouched."""
    key = digests.of_value([str(binary), _identity(binary), digests.of_sources([_PROBE])])
    note = cache_dir() / "gem5" / f"{key[:24]}.json"
    if not note.exists():
        write_atomically(note, json.dumps(_probe(binary)))
    return dict(json.loads(note.read_text()))


def _source_tree(binary: Path, built_from: str) -> Path:
    for tree in (*list(binary.parents)[1:3], Path(built_from)):
        version = tree / "src/base/version.cc"
        if version.is_file():
            return tree
    raise InputError(f"{binary}: the source tree that it was built from ({built_from}) is gone")


@lru_cache(maxsize=None)
def _warn_if_untested(version: str) -> None:
    if ".".join(version.split(".")[:2]) not in TESTED:
        progress.say(
            f"warning: gem5 {version} is untested; xpc knows v{TESTED[0]} to v{TESTED[-1]}. "
            "If the add-on builds, run scripts/test before you trust a result"
        )


@memo.reads_files
def inspect(path: Path) -> Gem5:
    """Raises InputError, with the reason, for a gem5 that does not fit."""
    if not path.is_file():
        beside = sorted([*path.glob("gem5.opt"), *path.glob("build/*/gem5.opt")])
        hint = f"the nearest is {beside[0]}" if beside else "`xpc setup --gem5` names another"
        raise InputError(f"there is no gem5 binary at {path}; {hint}")
    binary = path.resolve()
    facts = _facts(binary)
    version = facts["version"]
    if not facts["tracing"]:
        raise InputError(f"{binary} is a fast build, without tracing; xpc needs gem5.opt")
    if binary.suffix == ".debug":  # its classes have more members
        raise InputError(f"{binary} is a debug build; xpc needs gem5.opt")
    isas = tuple(name for name, isa in ISAS.items() if isa.gem5.lower() in facts["isas"])
    if not isas:
        raise InputError(f"{binary} has none of the ISAs {' and '.join(ISAS)}")
    if not (binary.parent / "params/SimObject.hh").is_file():
        raise InputError(
            f"{binary} is not in its build folder; the add-on needs the headers generated there"
        )
    source = _source_tree(binary, facts["source"])
    if not re.search(f'"{re.escape(version)}"', (source / "src/base/version.cc").read_text()):
        raise InputError(f"{source} is no longer the source of version {version}; rebuild {binary}")
    include = Path(facts["python_include"])
    if not (include / "Python.h").is_file():
        raise InputError(f"{binary} uses a Python whose headers are not in {include}")
    _warn_if_untested(version)
    protocols = tuple(facts["protocols"])
    return Gem5(
        binary, _identity(binary), facts["sha256"], version, isas, protocols, source, include
    )


def for_linux(option: Path | None) -> Gem5:
    if binary := locate(option):
        return inspect(binary)
    raise InputError(
        "Linux runs only on gem5, and no gem5 is known; "
        "name one with --gem5, $GEM5 or `xpc setup --gem5 PATH`"
    )
