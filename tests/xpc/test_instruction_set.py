"""Ordinary instructions give a real processor's answers, or stop the run by name."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import forms
from forms import arm, riscv, x86
from support import (
    EMBEDDED,
    EVERY,
    GEM5,
    MACHINES,
    ON_GEM5,
    UNDER_LINUX,
    USUAL,
    Target,
    compile_guest,
    on,
    xpc,
)
from test_gem5_scripts import assert_same_as_stock
from xpc.base.paths import cache_dir
from xpc.spec import gem5

FORMS = {"arm": arm, "x86": x86, "riscv": riscv}
ATOMIC = [target for target in ON_GEM5 if target.cpu == "atomic"]
O3 = [target for target in ON_GEM5 if target.cpu == "o3"]
X86 = [target for target in EVERY if target.isa == "x86"]
HALF_PRECISION = re.compile(r"(f|[su]cvtf ).*(\bh\d|\.[248]h\b)")
AVX = "unsupported instruction: AVX"


def reference(isa):
    """QEMU stands in for the other processors. Its x86 has faults of its own."""
    if platform.machine() == MACHINES[isa]:
        return []
    if isa != "x86" and shutil.which(qemu := f"qemu-{MACHINES[isa]}"):
        return [qemu]
    return pytest.skip(f"nothing here runs {MACHINES[isa]} to compare with")


def assert_every_form_agrees(target, trials, *options):
    every = FORMS[target.isa].forms()
    assert len(every) > (800 if target.isa == "riscv" else 5000)
    if target.engine == "gem5" and gem5.inspect(GEM5).version < "25":  # it lacks FEAT_FP16
        every = [form for form in every if not HALF_PRECISION.match(form.text)]
    assert_forms_agree(target, every, trials, *options)


def assert_forms_agree(target, every, trials, *options):
    files = {"forms.s": FORMS[target.isa].assembly(every)}
    program = compile_guest(target.isa, "programs/forms.c", files=files)
    given, wanted, found = (Path(name).absolute() for name in ("given", "wanted", "found"))
    given.write_bytes(forms.records(every, trials))
    subprocess.run([*reference(target.isa), program, given, wanted, str(trials)], check=True)
    xpc("run", *target.options, *options, program, "--", given, found, trials)

    data = [path.read_bytes() for path in (given, wanted, found)]
    assert len(set(map(len, data))) == 1 and data[0] != data[1]
    differences = list(forms.differences(every, *data))
    assert not differences, f"{len(differences)} forms differ:\n" + "\n".join(differences[:5])


@on(EMBEDDED + ATOMIC)
def test_every_form_gives_the_processors_answer(target):
    assert_every_form_agrees(target, 16 if target.engine == "embedded" else 4)


@on([], full=EVERY)
def test_every_form_gives_the_processors_answer_on_more_operands(target):
    trials = {"embedded": 200}.get(target.engine, 64 if target in ATOMIC else 4)
    assert_every_form_agrees(target, trials)


@on([], full=[target for target in O3 if target in X86])
def test_every_form_gives_the_same_with_its_constants_folded(target):
    assert_every_form_agrees(target, 2, "--set=core.fold_constants=true")


@on([target for target in O3 if target in X86], full=X86)
def test_a_pop_onto_the_stack_leaves_the_word_below_alone(target):
    chosen = [form for form in x86.forms() if re.search(r"pop q?word ptr \[rsp", form.text)]
    assert len(chosen) == 2
    assert_forms_agree(target, chosen, 16)


@on([t for t in ON_GEM5 if (t.isa, t.cpu) in (("arm", "hpi"), ("x86", "o3"))], full=EVERY)
def test_empty_shifts_zero_divisors_and_reductions_of_nans(target):
    assert_forms_agree(target, FORMS[target.isa].corners(), 16)


@on([target for target in X86 if target in EMBEDDED + ATOMIC], full=X86)
def test_a_misaligned_operand_faults_where_the_processors_does(target):
    every = x86.misaligned()
    assert len(every) > 500
    assert_forms_agree(target, every, 1)


def facts(text):
    return dict(re.findall(r"^(\w+) (\w+)$", text, re.M))


@on([*USUAL, *O3, Target("embedded", "x86", "o3"), Target("gem5", "arm", "atomic")], full=EVERY)
def test_counters_identity_and_floating_point_state(target):
    program = compile_guest(target.isa, "programs/machine_state.c")
    machine = ["--set=clock=500MHz", "--set=line_size=128", "--set=l1d.size=16KiB"]
    xpc("run", *target.options, *machine, "--out=out", program)
    seen = facts(Path("out/guest.out").read_text())
    per_nanosecond = int(seen.pop("ticks")) / int(seen.pop("nanoseconds"))
    wanted, rate = {
        "arm": ({"midr": "410fd070", "hertz": "1000000000", "line": "128"}, 1),
        "x86": ({"line": "128", "l1d": "16"}, 0.5),
        "riscv": ({}, 0.025),
    }[target.isa]
    assert seen == wanted and per_nanosecond == pytest.approx(rate, rel=0.05)


def report_of(target, name):
    program = compile_guest(target.isa, "programs/one_instruction.c")
    return xpc("run", *target.options, program, "--", name, status=1).stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "report"),
    [
        *((name, AVX) for name in ("vex2", "evex")),
        ("int3", "illegal instruction"),
        ("movaps", "invalid store of address 0x"),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in (
                ("vex3", AVX),
                *(
                    (n, f"unsupported instruction: {n}")
                    for n in ("aes", "rdrand", "xgetbv", "fbld")
                ),
                ("lsl", "unsupported instruction: lsl"),
                ("int80", "illegal instruction"),
                *((name, "arithmetic error") for name in ("div", "idiv", "divss", "fdiv")),
            )
        ),
    ],
)
@on([target for target in X86 if target in EMBEDDED + O3], full=X86)
def test_x86_stops_by_name(target, name, report):
    assert report in report_of(target, name)


@on([target for target in USUAL if target.isa == "arm"])
def test_arm_keeps_the_hosts_numbers_from_a_program(target):
    for name in ("pmccntr", "rndr"):
        assert "illegal instruction" in report_of(target, name)
    if target.engine == "embedded":
        assert "unsupported instruction: SVE" in report_of(target, "sve")


@on([t for t in X86 if t.engine == "gem5" and t.cpu in ("minor", "o3")], full=ON_GEM5)
def test_corrections_keep_stock_gem5s_cycles(target):
    program = compile_guest(target.isa, "programs/vector_loops.c")
    assert_same_as_stock(target, program, alike="^simTicks|^simOps|numCycles|dcache.*Accesses")


@on([], full=UNDER_LINUX)
def test_linux_carries_the_floating_point_state(target):
    program = compile_guest(target.isa, "programs/machine_state.c")
    options = ["--isa", target.isa, "--gem5", GEM5, "--quiet", "--add", program]
    assert "ticks" in facts(xpc("boot", *options, "--", "./machine_state").stdout)


@on([], full=UNDER_LINUX[1:])
def test_linux_stops_at_avx_and_signals_an_unmasked_exception(target):
    program = compile_guest(target.isa, "programs/one_instruction.c")
    options = ["--isa", target.isa, "--gem5", GEM5, "--quiet", "--add", program]
    for name in ("divss", "fdiv"):
        xpc("boot", *options, "--", "./one_instruction", name, status=128 + 8)  # SIGFPE
    xpc("boot", *options, "--", "./one_instruction", "movaps", status=128 + 11)  # SIGSEGV
    assert AVX in xpc("boot", *options, "--", "./one_instruction", "vex2", status=1).stderr


@pytest.mark.full
def test_the_c_libraries_use_no_x86_instruction_that_the_forms_lack():
    reference("x86")
    program = compile_guest("x86", "programs/forms.c", files={"forms.s": x86.assembly(x86.forms())})

    def names(*paths):
        command = ["objdump", "-d", "-Mintel", "--no-show-raw-insn", *paths]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        prefixes = r"(?:(?:lock|rep\w*|notrack|bnd|data16|[cdefgs]s|rex\S*) +)*"
        return set(re.findall(rf"^ *\w+:\t{prefixes}([a-z]\w*)", text, re.M))

    ask = ["gcc", "-print-file-name=libc.a"]
    folder = Path(subprocess.run(ask, capture_output=True, text=True).stdout.strip()).parent
    musl = [
        path
        for path in cache_dir().glob("zig/**/libc.a")
        if b"\x3e\0\1\0\0\0" in path.read_bytes()[: 1 << 20]
    ]
    assert musl
    used = names(folder / "libc.a", *folder.glob("libm-*.a"), *musl)
    # glibc chooses these by cpuid.
    refused = "v|k|x(save|rstor|getbv|begin|end|abort|test)|..pkru|movbe|bzhi|bls|s[ah][lr]x|andn$"
    tested_apart = "syscall|cpuid|rdtsc|hlt|ud2|int3|(rd|inc)ssp|rstorssp|saveprevssp"
    assert not {n for n in used - names(program) if not re.match(f"{refused}|{tested_apart}", n)}
