"""One `xpc run`, from its plan to a folder that can be run again."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from xpc.base import folders, memo, progress
from xpc.results.stored import Result
from xpc.running import description, runner
from xpc.spec.plan import Options, Plan


def run(
    options: Options,
    plan: Plan,
    out: Path | None,
    waiting: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Result:
    if out:
        folders.check_unused(out)
    for sentence in plan.no_effect:
        progress.say(sentence)
    with memo.files_unchanged():
        prepared = runner.prepare(plan)
    folder = folders.claim(out) if out else folders.claim_next(plan.name)
    keeper = description.Keeper(folder)
    keeper.keep_plan(plan)
    keeper.keep_root(prepared.root)
    with waiting():
        result = runner.execute(prepared, folder)
    keeper.keep_reads(result.provenance.get("files"))
    keeper.write("run", description.of_run(options, plan, prepared.root))
    say_what_lacks(result.provenance.get("not_relinked", ()))
    if plan.study.latencies and result.rows and not any("latency" in r for r in result.rows):
        progress.say("--latencies saw no call; compile again with `xpc cc`, or see XPC_TIMED")
    return result


def say_what_lacks(not_relinked: list[str]) -> None:
    for name in not_relinked:
        progress.say(
            f"{name} is not as `xpc cc` links it, so a seed moves its pages, stack and heap, "
            "but not its functions; the interval may be too narrow"
        )
