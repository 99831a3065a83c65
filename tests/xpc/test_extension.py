"""The example of docs/adding-an-instruction.md."""

import support
from xpc.paths import ROOT


def _arguments(target):
    program = support.compile_guest(target.isa, ROOT / "examples/xorigin_test.c")
    return ["run", *target.options, program, program]


@support.on([*support.USUAL, support.Target("gem5", "arm", "o3")], full=support.EVERY)
def test_one_file_adds_an_instruction(target):
    support.xpc(*_arguments(target), "--extension", ROOT / "examples/xorigin.cc")


def test_without_the_file_it_is_illegal():
    assert "illegal instruction" in support.xpc(*_arguments(support.EMBEDDED[0]), status=1).stderr
