"""What a guest gets in place of a program that would be refused for VMFUNC's bytes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from xpc.base import digests, memo, progress
from xpc.base.errors import InputError
from xpc.base.paths import cache_dir
from xpc.spec import elf
from xpc.spec.jobs import Job
from xpc.spec.params import Values

_VMFUNC = bytes.fromhex("0f01d4")
_REGISTRATIONS = frozenset(["register_server", "register_client_to_server"])


@memo.reads_files
def _rewritten(program: elf.Program) -> elf.Program:
    if _VMFUNC not in program.path.read_bytes():
        return program
    from xpc.scanning import image, output, pages
    from xpc.scanning.errors import UnsafeError
    from xpc.scanning.plan import Plan

    rules = digests.of_sources(["src/python/xpc/scanning"])
    key = digests.of_value([digests.of_file(program.path), program.path.stat().st_mode, rules])
    kept = cache_dir() / "rewritten" / key[:20] / program.path.name
    with image.opened(program.path) as opened:
        plan = Plan(opened, pages.find(opened))
        if not plan.findings or not all(finding.rewritable for finding in plan.findings):
            return program
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            try:
                output.write(plan, kept)
            except UnsafeError:
                return program
    places = ", ".join(f"{finding.address:#x}" for finding in plan.findings[:4])
    progress.say(f"rewrote the bytes of VMFUNC in {program.path.name}, first at {places}")
    return replace(program, path=kept)


def for_job(program: elf.Program, job: Job) -> elf.Program:
    """One that cannot be rewritten safely stays as it is, for registration to refuse."""
    if program.isa != "x86" or not job.values["skybridge.scan"]:
        return program
    if program.services:
        registers = job.mechanism == "skybridge"
    else:
        registers = bool(elf.mentioned(program.path, _REGISTRATIONS))
    return _rewritten(program) if registers else program


def _for_guest(path: Path) -> Path:
    if path.is_symlink() or not path.is_file() or not elf.is_elf(path):
        return path
    with suppress(InputError):  # it is not a static program, and so cannot register
        program = elf.inspect(path)
        if program.isa == "x86" and elf.mentioned(path, _REGISTRATIONS):
            return _rewritten(program).path
    return path


def for_guest(files: Mapping[str, Path], values: Values) -> Mapping[str, Path]:
    """The files of --add, among which are programs that only the guest starts."""
    if not values["skybridge.scan"]:
        return files
    return {name: _for_guest(path) for name, path in files.items()}
