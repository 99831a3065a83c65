"""What a machine must be for its mode and its simulator."""

from xpc.base.errors import UnfitError
from xpc.isas import ISAS
from xpc.spec.catalog import SHIPPED
from xpc.spec.gem5 import Gem5
from xpc.spec.params import MiB, Values, for_gem5

_MAX_LINUX_CORES = 16
_LEAST_LINUX_MEMORY = 128 * MiB
_EMBEDDED_CHOICES = {
    "caches": ("classic",),
    "core.predictor": ("own", "local", "tournament", "tage"),
    "l1d.prefetcher": ("none", "stride"),
    "l2.prefetcher": ("none", "stride"),
}


def _changed(values: Values) -> list[str]:
    return [name for name, param in SHIPPED.params.items() if values[name] != param.default]


def check_mode(isa: str, mode: str, values: Values) -> None:
    """Refuses what a full system cannot be, and what is only for the other mode."""
    changed = _changed(values)
    for name in (name for name in changed if name.endswith(".cross_core")):
        if values["cores"] == 1 and name.startswith("linux.") == (mode == "fs"):
            remedy = "build seL4 for two" if mode == "sel4" else "add --set cores=2"
            raise UnfitError(f"{name} needs a second core; {remedy}")
    if "tlb.model" in changed and mode != "se":
        raise UnfitError("tlb.model is for --mode se; under a kernel, gem5 walks the tables")
    if mode == "sel4" and values["caches"] != "classic":
        raise UnfitError("--mode sel4 needs caches=classic")
    if mode != "fs":
        for name in (name for name in changed if name.startswith("linux.")):
            raise UnfitError(f"{name} needs --mode fs")
        return
    if int(values["cores"]) > _MAX_LINUX_CORES:
        raise UnfitError(
            f"cores={values['cores']}: Linux runs on 1 to {_MAX_LINUX_CORES} cores here"
        )
    most, show = ISAS[isa].linux.most_memory, SHIPPED.params["memory.size"].show
    if not _LEAST_LINUX_MEMORY <= int(values["memory.size"]) <= most:
        raise UnfitError(
            f"memory.size={show(values['memory.size'])}: "
            f"Linux on {isa} takes {show(_LEAST_LINUX_MEMORY)} to {show(most)}"
        )


def check_simulator(gem5: Gem5 | None, cpu: str, values: Values) -> None:
    """With no gem5, that is the embedded one."""
    caches = values["caches"]
    if not gem5:
        lacking = [name for name, known in _EMBEDDED_CHOICES.items() if values[name] not in known]
        lacking += ["core.width"] * bool(values["core.width"] and cpu != "o3")
        for name in (*lacking, *for_gem5(values)):
            setting = f"{name}={SHIPPED.show(name, values[name])}"
            raise UnfitError(f"the embedded engine has no model of {setting}; use --engine gem5")
    elif caches != "classic" and caches not in gem5.protocols:
        has = ", ".join(gem5.protocols) or "none"
        raise UnfitError(f"{gem5.binary} was built without Ruby's {caches}; it has {has}")
    elif caches != "classic" and cpu == "atomic":
        raise UnfitError(f"caches={caches} needs a CPU other than atomic")
