"""The Python package: its rooms depend one way, and shared code names no ISA and no mechanism."""

import ast
import graphlib
import re

import pytest

from xpc.base.paths import ROOT
from xpc.isas import ISAS
from xpc.spec.catalog import SHIPPED
from xpc.spec.targets import MODES

PACKAGE = ROOT / "src/python/xpc"
ROOMS = (
    *("base", "isas", "units", "traces", "spec", "scanning", "results", "building", "linux"),
    *("domains", "area", "running", "sweeps", "analysis", "reproduction", "api", "cli", "__main__"),
)
"""Each may import only those before it."""
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
ABOUT_PAPERS = (
    "reproduction/",
    "scanning/",
    "domains/",
    "cli/reproduce.py",
    "cli/scan.py",
    "area/",
)
LIVE_SEL4 = ("/sel4.py", "/sel4_job.py")


def imports(module):
    """Even inside functions. The top of the package holds only its version and lazy names."""
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.ImportFrom):
            named = [f"{node.module}.{alias.name}" for alias in node.names]
            found = {name if name in MODULES else node.module for name in named}
        else:
            found = {alias.name for alias in node.names} if isinstance(node, ast.Import) else set()
        yield from found & MODULES.keys() - {"xpc"}


def room_of(module):
    return ROOMS.index(module.split(".")[1])


def test_a_room_imports_only_those_below():
    edges = [(module, other) for module in MODULES.keys() - {"xpc"} for other in imports(module)]
    assert len(edges) > 400
    assert [(module, other) for module, other in edges if room_of(other) > room_of(module)] == []


def test_no_modules_import_one_another_in_a_circle():
    graphlib.TopologicalSorter({module: set(imports(module)) for module in MODULES}).prepare()


def shared_files(*own):
    paths = [*MODULES.values(), *ROOT.glob("configs/xpc/*.py"), ROOT / "SConstruct"]
    return [path for path in paths if not any(part in str(path.relative_to(ROOT)) for part in own)]


def strings(path):
    """But for the documentation."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    prose = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and id(node) not in prose)
    return {node.value for node in constants if isinstance(node.value, str)}


def found_in(paths, pattern):
    return {(path.name, s) for path in paths for s in strings(path) if re.search(pattern, s)}


def test_shared_code_names_no_isa():
    own = [f"{kind}{name}.py" for name in ISAS for kind in ("isas/", "traces/", "isa_", "board_")]
    names = {name for isa in ISAS.values() for name in (isa.name, isa.gnu, isa.linux.arch)}
    classes = "|".join(isa.gem5 for isa in ISAS.values())
    pattern = f"^({'|'.join(names)})$|^({classes})[A-Z]"
    assert found_in(shared_files(*own, *ABOUT_PAPERS, *LIVE_SEL4), pattern) == set()
    assert found_in([PACKAGE / "isas/arm.py"], pattern)


@pytest.mark.parametrize("isa", ISAS)
def test_an_isa_has_all_of_its_files(isa):
    assert (PACKAGE / f"traces/{isa}.py").is_file()
    assert all((ROOT / f"configs/xpc/xpc_{kind}_{isa}.py").is_file() for kind in ("isa", "board"))


def test_shared_code_names_no_mechanism():
    units = SHIPPED.units.values()
    names = {*SHIPPED.mechanisms, *(param.name for unit in units for param in unit.params)}
    names |= {name for unit in units for name in (unit.manifest.section, unit.manifest.lower_bound)}
    exact = "|".join(map(re.escape, names - {"", "xpc", *MODES}))  # the product, and a mode
    # A sentence, such as the meaning of a benchmark's parameter, may speak of one.
    pattern = rf"^({exact})$|^\S*(xcall|dipc|codoms|skybridge|binder|fastcall)\S*$"
    assert found_in(shared_files("traces/", "units/", *ABOUT_PAPERS, *LIVE_SEL4), pattern) == set()
    assert found_in([PACKAGE / "reproduction/papers/dipc.py"], pattern)
    for name in ("plan", "effects", "workload", "catalog", "params", "targets"):
        assert "xpc" not in strings(PACKAGE / f"spec/{name}.py")


def test_shared_code_names_no_folder_of_a_unit():
    folders = {path.name for top in ("src", "guest") for path in (ROOT / top).rglob("units/*/")}
    assert {"skybridge", "xpc", "linux-ipc"} <= folders
    assert found_in(shared_files(), rf"units/({'|'.join(map(re.escape, folders))})\b") == set()
