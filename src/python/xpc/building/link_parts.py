"""What a program was linked from. It travels behind the ELF, so that it can be linked again.

It is a zip file, with one object that has all of the sections apart, and the linker's options.
Nothing is compressed, so its bytes are the same on every host.
"""

import itertools
import json
import os
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from xpc.base import digests, trailer
from xpc.base.errors import BuildError, InputError
from xpc.building import toolchain

RECORD = "LLD_REPRODUCE"
"""With a path in this variable, the linker leaves its inputs there."""
_OBJECT, _SCRIPT, _OPTIONS = "whole.o", "script.ld", "options.json"
_CHOOSES_MEMBERS: tuple[str, ...] = (
    "-m",
    "-u",
    "--undefined",
    "-wrap",
    "--wrap",
    "-L",
    "-l",
    "--chroot",
)
_CHOOSES_MEMBERS += ("-whole-archive", "-no-whole-archive", "--whole-archive", "--no-whole-archive")
_CHOOSES_MEMBERS += ("--start-", "--end-", "--allow-multiple-definition", "--Bstatic")
_DROPS_DEBUGGING = "SECTIONS { /DISCARD/ : { *(.debug_* .rela.debug_* .comment .llvm_addrsig) } }"
"""That names the folders in which the C library was compiled."""
_KEPT_TOO = ("-m", "-u", "--undefined", "--Bstatic")


def run_linker(arguments: Sequence[str | Path], folder: Path, doing: str) -> None:
    command = [toolchain.zig(), "ld.lld", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise BuildError(f"could not {doing}", done.stderr)


@contextmanager
def recorded(record: Path) -> Iterator[tuple[Path, list[list[str]]]]:
    """A folder with a link's inputs, and its arguments, each option with its value."""
    with tempfile.TemporaryDirectory(prefix="xpc-") as scratch:
        with tarfile.open(record) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(scratch)
        (folder,) = Path(scratch).iterdir()
        lines = os.fsdecode((folder / "response.txt").read_bytes()).splitlines()
        split = (line.split(" ", 1) if line.startswith("-") else [line] for line in lines)
        yield folder, [[word.strip('"') for word in words] for words in split]


def attach(program: Path, record: Path) -> None:
    with recorded(record) as (folder, arguments):
        merging, options, files = [], [], {}
        for option, *value in arguments:
            if option in ("-T", "--script"):
                options += ["-T", _SCRIPT]
                files[_SCRIPT] = (folder / value[0]).read_bytes()
            elif option != "-o":
                chooses = not option.startswith("-") or option.startswith(_CHOOSES_MEMBERS)
                merging += [option, *value] * chooses
                options += [option, *value] * (not chooses or option.startswith(_KEPT_TOO))
        doing = f"keep the parts of {program.name}"
        (folder / "merge.ld").write_text(_DROPS_DEBUGGING)
        run_linker(["-r", "--unique", "-T", "merge.ld", *merging, "-o", _OBJECT], folder, doing)
        files[_OBJECT] = (folder / _OBJECT).read_bytes()
    files[_OPTIONS] = json.dumps({"options": options, "of": digests.of_file(program)}).encode()
    length = program.stat().st_size
    with zipfile.ZipFile(program, "a") as parts:
        parts.comment = trailer.ending(length)
        for name, contents in files.items():
            parts.writestr(zipfile.ZipInfo(name), contents)


def compile_keeping(command: Sequence[str]) -> None:
    """Run the compiler. If it links a program, that gets its parts."""
    with tempfile.TemporaryDirectory(prefix="xpc-") as scratch:
        record = Path(scratch, "link.tar")
        if subprocess.run(command, env=toolchain.environment() | {RECORD: str(record)}).returncode:
            raise InputError("the compiler failed")
        pairs = itertools.pairwise([*command, ""])
        named = [word[2:] or after for word, after in pairs if word.startswith("-o")]
        program = Path(named[-1] if named else "a.out")
        if record.exists() and program.is_file() and not {"-r", "-shared"} & set(command):
            attach(program, record)


def read(program: Path) -> dict[str, bytes]:
    """Nothing, if it has none or has been changed since it was linked."""
    try:
        with zipfile.ZipFile(program) as parts:
            files = {
                n: parts.read(n) for n in (_OBJECT, _SCRIPT, _OPTIONS) if n in parts.namelist()
            }
        linked = json.loads(files[_OPTIONS])["of"]
    except (zipfile.BadZipFile, KeyError):
        return {}
    return files if linked == digests.of_bytes(trailer.without(program)) else {}


def link_again(
    parts: Mapping[str, bytes], more: Sequence[str | Path], out: Path, record: Path | None = None
) -> None:
    """The parts are unpacked beside `out`."""
    for name, contents in parts.items():
        out.with_name(name).write_bytes(contents)
    arguments = [*json.loads(parts[_OPTIONS])["options"], _OBJECT, *more, "-o", out]
    arguments += [f"--reproduce={record}"] if record else []
    run_linker(arguments, out.parent, "link a program again")
