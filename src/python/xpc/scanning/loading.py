"""What `xpc run` loads in place of a program that would be refused for VMFUNC's bytes."""

from dataclasses import replace

from xpc.base import digests, memo, progress
from xpc.base.paths import cache_dir
from xpc.spec import elf
from xpc.spec.jobs import Job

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
    key = digests.of_value([digests.of_file(program.path), rules])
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
