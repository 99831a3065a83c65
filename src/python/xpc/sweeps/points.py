"""From a sweep file's combinations to points that can run."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from xpc import digests, runner
from xpc.errors import InputError, UnfitError
from xpc.plan import Plan, make_plan
from xpc.sweeps.spec import Choices, Spec, describe, to_options
from xpc.sweeps.store import Store


@dataclass(frozen=True)
class Point:
    choices: Choices
    key: str
    prepared: runner.Prepared
    timeout: float | None

    @property
    def label(self) -> str:
        return describe(self.choices)


class Planner:
    """Combinations that cannot run are gathered in `left_out`."""

    def __init__(self, spec: Spec, gem5: Path | None) -> None:
        self._spec = spec
        self._gem5: Choices = {"gem5": str(gem5)} if gem5 else {}
        self.left_out: list[dict[str, str]] = []

    def _leave_out(self, choices: Choices, error: UnfitError) -> None:
        self.left_out.append({"point": describe(choices), "reason": str(error)})

    def plans(self, combinations: Iterable[Choices]) -> list[tuple[Choices, Plan]]:
        found = []
        for choices in combinations:
            try:
                found.append(
                    (choices, make_plan(to_options(self._spec.fixed | self._gem5 | choices)))
                )
            except UnfitError as error:
                self._leave_out(choices, error)
            except InputError as error:
                raise InputError(f"{self._spec.origin}: {error}") from None
        return found

    def points(
        self, plans: Iterable[tuple[Choices, Plan]], store: Store, timeout: float | None
    ) -> list[Point]:
        """Builds what they need. Combinations that come to the same run are one point."""
        found: dict[str, Point] = {}
        for choices, plan in plans:
            stdin = Path(plan.stdin)
            plan = replace(
                plan,
                programs=[replace(p, path=store.keep_input(p.path)) for p in plan.programs],
                stdin=str(store.keep_input(stdin) if stdin.is_file() else stdin),
            )
            try:
                prepared = runner.prepare(plan)
            except UnfitError as error:
                self._leave_out(choices, error)
                continue
            key = _key(prepared)
            seconds = timeout or (self._spec.fixed | choices).get("timeout")
            found.setdefault(key, Point(choices, key, prepared, seconds))
        return list(found.values())


def _key(prepared: runner.Prepared) -> str:
    """All that decides a point's rows, by content, and no path."""
    plan, inputs = prepared.plan, dict(prepared.provenance)
    del inputs["machine"]
    inputs["gem5"] = inputs["gem5"] and {**inputs["gem5"], "path": None}
    jobs = [[job.mechanism, job.values] for job in plan.jobs]
    labels = [plan.name, plan.isa, plan.cpu, plan.mode, plan.iterations, plan.debug_flags]
    default = plan.benchmark and plan.benchmark.iterations
    return digests.of_value([inputs, jobs, labels, default])[:32]
