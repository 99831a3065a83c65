"""With any one check taken out of the engine, the conformance suite must fail."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from xpc.base.paths import ROOT, cache_dir

ENGINE = "src/mem/xpc_engine"
RULES, PROXY = f"{ENGINE}/units/codoms/rules.cc", "src/sim/xpc/units/codoms/proxy.cc"
MUTATIONS = {
    f"{path.stem}-{match[1]}": (str(path.relative_to(ROOT)), match[0], "(void)0;")
    for path in sorted((ROOT / ENGINE).rglob("*.cc"))
    for match in re.finditer(r'p\.check\("(\w+)".*?;', path.read_text(), re.S)
} | {
    "xcall-prefetch-capable": (f"{ENGINE}/units/xpc/xcall.cc", "prefetch && capable", "prefetch"),
    "xcall-identity": (f"{ENGINE}/units/xpc/xcall.cc", "p.write(Gpr::Caller, reg(Reg::Cap));", ""),
    "cache-thread": (f"{ENGINE}/units/xpc/engine_cache.cc", "line.thread == thread && ", ""),
    "cache-removed": ("src/sim/xpc/units/xpc/entries.cc", "cache.evict(id);", ";"),
    "cache-revoked": ("src/sim/xpc/units/xpc/entries.cc", "cache.evict(runtime, id);", ";"),
    "segment-rights": (f"{ENGINE}/core/hardware.hh", "right && offset", "offset"),
    "segment-start": (f"{ENGINE}/core/hardware.hh", "offset < length && size", "size"),
    "segment-end": (f"{ENGINE}/core/hardware.hh", "size <= length - offset", "true"),
    "rules-protection": (RULES, "!page.has(store ? CODOMS_PAGE_WRITE : CODOMS_PAGE_READ)", "false"),
    "rules-execute": (RULES, "!page.has(CODOMS_PAGE_EXECUTE)", "false"),
    "rules-storage": (RULES, "storage != moves_capability", "false"),
    "rules-alignment": (RULES, "target % CODOMS_ENTRY_ALIGNMENT == 0", "true"),
    "rules-tag": (RULES, "held.tag() == tag", "true"),
    "rules-bounds": (RULES, "held.spans(address, size)", "true"),
    "rules-revoked": (RULES, "&& live(held)", ""),
    "proxy-return-address": (PROXY, "a.branch(op, If::NotEqual, aux, tailCall);", ""),
    "proxy-stack": (PROXY, "a.branch(third, If::BelowOrEqual, op, refuse);", ""),
    "proxy-depth": (PROXY, "a.branch(top, If::Above, op, cold);", ""),
}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """A checkout with a cache of its own, which shares only the compiled guests."""
    root = tmp_path_factory.mktemp("mutant")
    for folder in ("src", "guest", "configs", "tests"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("SConstruct", "pyproject.toml"):
        shutil.copy(ROOT / file, root)
    (root / "cache").mkdir()
    for shared in ("zig", "test-guests"):
        (cache_dir() / shared).mkdir(parents=True, exist_ok=True)
        (root / "cache" / shared).symlink_to(cache_dir() / shared)
    assert conformance(root).returncode == 0
    return root


def conformance(root, isa="arm"):
    own = {"PYTHONPATH": str(root / "src/python"), "XPC_CACHE": str(root / "cache")}
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "tests/xpc/test_conformance.py"]
    return subprocess.run(
        [*command, "-x", "-k", f"embedded-{isa}"],
        cwd=root,
        env=os.environ | own,
        stdout=-1,
        text=True,
    )


def test_each_check_stands_once_in_its_file():
    counts = {
        name: (ROOT / file).read_text().count(check) for name, (file, check, _) in MUTATIONS.items()
    }
    assert counts == dict.fromkeys(MUTATIONS, 1)


@pytest.mark.full
@pytest.mark.xdist_group("mutations")
@pytest.mark.parametrize("name", MUTATIONS)
def test_the_suite_notices(copy, name):
    file, check, without = MUTATIONS[name]
    original = (copy / file).read_text()
    (copy / file).write_text(original.replace(check, without))
    try:
        report = conformance(copy, "x86" if "vmfunc" in name else "arm").stdout
    finally:
        (copy / file).write_text(original)
    assert "BuildError" not in report
    assert re.search(r"^FAILED .*test_case", report, re.M), report
