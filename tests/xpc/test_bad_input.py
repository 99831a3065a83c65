"""Bad input exits 2, with one line that names the cause."""

import json
import os
import struct
import sys
from pathlib import Path

import pytest

from support import compile_guest, refusal, xpc
from xpc.building import products
from xpc.spec import gem5


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("run --set l1d.sise=1", "'l1d.sise'; the nearest is 'l1d.size'"),
        ("run --set cores=65", "out of range (1 to 64); the nearest valid value is 64"),
        ("run --set cores=two", "whole number"),
        ("run --set cores", "KEY=VALUE"),
        ("run --set l1d.size=30KiB", "nearest valid value is 32KiB"),
        ("run --set tlb.tagged=maybe", "true or false"),
        ("run --set xpc.context=parcial", "'partial'"),
        ("run --size 1GiB", "256MiB"),
        ("run --size 64,,8", "whole number"),
        ("run --iterations 0", "--iterations"),
        ("run --isa sparc", "choices: arm, x86, riscv"),
        ("run --mechanism xcp", "nearest is 'xpc'"),
        ("run --machine isca18", "'isca19'"),
        ("run --machine absent.toml", "absent.toml: No such file"),
        ("run --mode fs --engine embedded", "--mode se"),
        ("run --cpu timing", "no model of the CPU timing"),
        ("run --isa x86 --cpu hpi", "does not exist on x86"),
        ("run --engine gem5", "no gem5 is known"),
        ("run --gem5 absent", "no gem5 binary at absent"),
        ("run --debug-flags Exec", "--engine gem5"),
        ("run --stdin absent", "absent"),
        ("run --extension absent.cc", "absent.cc"),
        ("run --jsn", "--json"),
        ("run rountrip", "'roundtrip'"),
        ("run ./absent", "No such file"),
        ("run xcall --mechanism call", "cannot run over call"),
        ("run xcall --size 64", "no message"),
        ("run fs --mode fs --size 64MiB", "fs takes sizes from"),
        ("rnu", "'run'"),
        ("cc --isa mips a.c", "'mips'"),
        ("setup --gem5 /bin/true", "does not run as a gem5"),
    ],
)
def test_options(arguments, said):
    assert said in refusal(*arguments.split())
    assert not Path("xpc-out").exists()


def test_too_many_processes():
    done = xpc("run", *[compile_guest("arm", "programs/ordinary.c")] * 1025, status=2)
    assert "the limit is 1024" in done.stderr.splitlines()[-1]


def _patched(data, offset, form, value):
    changed = bytearray(data)
    struct.pack_into(form, changed, offset, value)
    return changed


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda elf: b"int main() {}", "not an ELF file"),
        (lambda elf: b"", "not an ELF file"),
        (lambda elf: elf[:40], "cut short"),
        (lambda elf: elf[:5000], "cut short"),
        (lambda elf: _patched(elf, 18, "<H", 21), "another ISA"),
        (lambda elf: _patched(elf, 16, "<H", 1), "not an executable"),
        (lambda elf: _patched(elf, 64, "<I", 3), "dynamically linked"),
    ],
)
def test_files_that_are_no_program(damage, said):
    Path("program").write_bytes(damage(compile_guest("arm", "programs/ordinary.c").read_bytes()))
    assert said in refusal("run", "program")


def test_programs_for_the_wrong_isa():
    arm, x86 = (compile_guest(isa, "programs/ordinary.c") for isa in ("arm", "x86"))
    assert "use --isa arm" in refusal("run", arm, "--isa", "x86")
    assert "is for x86, and this run is for arm" in refusal("run", arm, x86)


def test_an_earlier_run_folder_is_left_alone():
    xpc("run", "xcall", "--out", "kept")
    before = Path("kept/result.json").read_bytes()
    assert "kept exists" in refusal("run", "--out", "kept")
    assert Path("kept/result.json").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[l1d]\nsise = 1", "m.toml: unknown parameter 'l1d.sise'; the nearest is 'l1d.size'"),
        ("version = 2", "m.toml: has version 2"),
        ("cores = ", "m.toml: not valid TOML"),
        ("cores = 1\nCORES = 2", "cores is given twice"),
        ("cores = true", "whole number"),
        ("#" * (1 << 20) + "\n", "limit of 1 MiB"),
    ],
    ids=range(6),
)
def test_machine_files(text, said):
    Path("m.toml").write_text(text)
    assert said in refusal("run", "--machine", "m.toml")


def fake_gem5(headers=True, **changes):
    """A build tree with a program in it that answers our probe."""
    facts = {"version": "24.0.0.1", "tracing": True, "isas": ["arm"], "source": "gone"}
    facts |= {"protocols": [], "python_include": str(Path.cwd()), **changes}
    for name in ["Python.h", "g/src/base/version.cc", *["g/build/A/params/SimObject.hh"] * headers]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text('"24.0.0.1"')
    binary = Path("g/build/A/gem5.opt")
    binary.parent.mkdir(parents=True, exist_ok=True)
    binary.write_text(
        f"#!{sys.executable}\nimport sys\n"
        "folder = [a for a in sys.argv if a.startswith('--outdir=')][0][9:]\n"
        f"open(folder + '/probe.json', 'w').write({json.dumps(facts)!r})\n"
    )
    binary.chmod(0o755)
    return binary


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"version": "24.0.0.0"}, "no longer the source of version 24.0.0.0"),
        ({"tracing": False}, "needs gem5.opt"),
        ({"isas": []}, "none of the ISAs"),
        ({"isas": ["x86"]}, "without the ISA arm"),
        ({"headers": False}, "not in its build folder"),
        ({"python_include": "nowhere"}, "headers are not in nowhere"),
    ],
)
def test_a_gem5_that_does_not_fit(changes, said):
    assert said in refusal("run", "--gem5", fake_gem5(**changes))


@pytest.mark.parametrize(("version", "warned"), [("25.1.0.0", 0), ("26.0.0.0", 1), ("24.10.0", 1)])
def test_an_untested_version_is_tried_with_one_warning(version, warned, capsys):
    binary = fake_gem5(version=version)
    Path("g/src/base/version.cc").write_text(f'"{version}"')
    assert [gem5.inspect(binary).version for _ in range(2)] == [version] * 2
    assert capsys.readouterr().err.count(f"gem5 {version} is untested") == warned


def test_a_debug_build_is_refused():
    assert "is a debug build" in refusal(
        "run", "--gem5", fake_gem5().rename("g/build/A/gem5.debug")
    )


def test_a_rebuilt_gem5_gets_another_add_on():
    """Its digest is also part of every sweep point's key."""
    before = products.add_on(gem5.inspect(fake_gem5()))
    assert products.add_on(gem5.inspect(fake_gem5())) == before
    assert products.add_on(gem5.inspect(fake_gem5(source="moved"))).digest != before.digest


def test_only_other_bytes_are_a_change_to_a_gem5_in_use():
    found = gem5.inspect(fake_gem5())
    os.link(found.binary, "backup")
    os.utime(found.binary, (0, 0))
    assert not found.changed()
    fake_gem5(source="moved")
    assert found.changed()


def test_the_option_wins_over_the_variable_and_that_over_setup(monkeypatch):
    Path("config").mkdir()
    Path("config/config.json").write_text('{"version": 1, "gem5": "stored"}')
    assert "at stored" in refusal("run")
    monkeypatch.setenv("GEM5", "variable")
    assert "at variable" in refusal("run")
    assert "at option" in refusal("run", "--gem5", "option")
