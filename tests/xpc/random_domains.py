"""CODOMs' rules again, written apart from the engine, and random programs that test them.

A program is straight-line code that hops between domains, in programs/random_domains.c's macros. It
makes no system call, so a pipeline has many of its instructions in flight. Only its last may fault.
"""

import random
from collections import defaultdict
from functools import cache
from typing import NamedTuple

DOMAINS, PAGE, REGISTERS, PROGRAMS = 4, 4096, 6, 70
NIL, CALL, READ, WRITE = range(4)
PROTECTION, LOAD, STORE, JUMP, CAPABILITY, DCS = 12, 16, 17, 18, 19, 20
# An address is one of these areas and an offset. DATA has two pages for each domain, of which the
# second is read-only. The others have a part for each domain.
DATA, STORAGE, CODE = 0, 1, 1 + DOMAINS


class Refused(Exception):
    pass


class Capability(NamedTuple):
    area: int = 0
    start: int = 0
    length: int = 0
    right: int = NIL
    tag: int = 0
    counter: tuple | None = None  # its maker and number, if it is shareable
    epoch: int = 0


class Step(NamedTuple):
    """A program, after a change to one APL."""

    source: int
    target: int
    right: int
    cause: int
    total: int


def owner(area, offset):
    return offset // (2 * PAGE) if area == DATA else (area - 1) % DOMAINS


class Model:
    """Each action changes nothing if it raises Refused."""

    def __init__(self):
        self.domain, self.total = 0, 0
        self.apl = defaultdict(int)
        self.registers = [Capability()] * REGISTERS
        self.stack = []
        self.counters, self.bytes = defaultdict(int), defaultdict(int)
        self.slots = defaultdict(Capability)

    def live(self, held):
        return held.right and (not held.counter or self.counters[held.counter] == held.epoch)

    def listed(self, tag, right):
        return tag == self.domain or self.apl[self.domain, tag] >= right

    def within(self, held, area, start, length, right):
        inside = held.start <= start and start + length <= held.start + held.length
        return self.live(held) and held.area == area and inside and held.right >= right

    def holders(self, area, start, length, right):
        return [
            held
            for held in self.registers
            if self.within(held, area, start, length, right) and held.tag == owner(area, start)
        ]

    def need(self, area, start, length, right, cause):
        if not self.listed(owner(area, start), right) and not self.holders(
            area, start, length, right
        ):
            raise Refused(cause)

    def load(self, area, start):
        if area != DATA:
            raise Refused(CAPABILITY)
        first = min(8, PAGE - start % PAGE)
        self.need(area, start, first, READ, LOAD)
        if first < 8:
            self.need(area, start + first, 8 - first, READ, LOAD)
        self.total += int.from_bytes(bytes(self.bytes[start + i] for i in range(8)), "little")

    def store(self, area, start, value):
        if area != DATA:
            raise Refused(CAPABILITY)
        if start // PAGE % 2:
            raise Refused(PROTECTION)
        self.need(area, start, 1, WRITE, STORE)
        self.bytes[start] = value

    def make(self, register, right, counter, area, start, length):
        tag = owner(area, start)
        if self.listed(tag, right):
            name = None if counter < 0 else (self.domain, counter)
            made = Capability(area, start, length, right, tag, name, self.counters[name])
        elif counter < 0 and (parents := self.holders(area, start, length, right)):
            made = parents[-1]._replace(start=start, length=length, right=right)
        else:
            raise Refused(CAPABILITY)
        self.registers[register] = made

    def narrow(self, register, right, source, area, start, length):
        parent = self.registers[source]
        if not self.within(parent, area, start, length, right):
            raise Refused(CAPABILITY)
        self.registers[register] = parent._replace(start=start, length=length, right=right)

    def clear(self, register):
        self.registers[register] = Capability()

    def read(self, register):
        held = self.registers[register]
        self.total += held.length if self.live(held) else 0

    def push(self, register):
        self.stack.append(self.registers[register])

    def pop(self, register):
        if not self.stack:
            raise Refused(DCS)
        self.registers[register] = self.stack.pop()

    def save(self, register, area, start):
        held = self.registers[register]
        if area == DATA or (held.right and not held.counter):
            raise Refused(CAPABILITY)
        self.need(area, start, 32, WRITE, STORE)
        self.slots[area, start] = held

    def restore(self, register, area, start):
        if area == DATA:
            raise Refused(CAPABILITY)
        self.need(area, start, 32, READ, LOAD)
        self.registers[register] = self.slots[area, start]

    def revoke(self, counter):
        self.counters[self.domain, counter] += 1

    def hop(self, domain, aligned):
        self.need(CODE + domain, 0, 1, CALL if aligned else READ, JUMP)
        self.domain = domain


def _action(dice, model):
    register, domain = dice.randrange(REGISTERS), dice.randrange(DOMAINS)
    source = dice.randrange(REGISTERS)
    held = model.registers[source]
    start = domain * 2 * PAGE + dice.choice([0, 0, 0, PAGE, PAGE - 16]) + dice.randrange(32)
    if domain + 1 < DOMAINS and dice.random() < 0.1:
        start = (domain + 1) * 2 * PAGE - dice.randrange(1, 12)
    if held.right and held.area == DATA and dice.random() < 0.7:  # at its edges, or inside
        start = max(0, held.start + dice.randrange(-1, held.length + 1))
    place = (DATA, start)
    slot = (STORAGE + domain, 32 * dice.randrange(3))
    if dice.random() < 0.05:
        place, slot = slot, (DATA, domain * 2 * PAGE)
    part = (DATA, start, dice.randrange(1, 40))
    span = dice.choice([part, part, part, (STORAGE + domain, 0, 64), (CODE + domain, 0, 1 << 20)])
    right = dice.choice([CALL, READ, WRITE, WRITE])
    weighted = {
        ("load", *place): 6,
        ("store", *place, dice.randrange(1, 128)): 4,
        ("make", register, right, dice.choice([-1, -1, 0, 1]), *span): 5,
        ("narrow", register, right, source, DATA, start, dice.randrange(1, 12)): 2,
        ("clear", register): 1,
        ("read", register): 1,
        ("push", register): len(model.stack) < 3,
        ("pop", register): 1.5,
        ("save", register, *slot): 2,
        ("restore", register, *slot): 1,
        ("revoke", dice.randrange(2)): 0.5,
        ("hop", domain, int(dice.random() < 0.3)): 4,
    }
    return dice.choices(list(weighted), list(weighted.values()))[0]


def _program(dice, model, number, lines):
    """Returns the cause of its fault, or 0."""
    model.domain, model.total = dice.randrange(DOMAINS), 0
    lines.append(f"begin {number}, {model.domain}")
    left = dice.randrange(4, 24)
    while left:
        name, *arguments = _action(dice, model)
        line = f"do_{name} " + ", ".join(map(str, arguments))
        try:
            getattr(model, name)(*arguments)
        except Refused as refusal:
            if left == 1 or dice.random() < 0.02:
                lines += [line, f"finish {number}"]
                return refusal.args[0]
            continue
        lines.append(line)
        left -= 1
    lines.append(f"finish {number}")
    return 0


@cache
def generate(seed):
    """The lines of assembly, and the steps."""
    dice, model, lines, steps = random.Random(seed), Model(), [], []
    for number in range(PROGRAMS):
        source, target = dice.sample(range(DOMAINS), 2)
        right = model.apl[source, target] = dice.choice([NIL, NIL, CALL, CALL, READ, WRITE])
        cause = _program(dice, model, number, lines)
        steps.append(Step(source, target, right, cause, model.total % 2**64))
    return lines, steps


def files(seed):
    lines, steps = generate(seed)
    return {
        "code.h": "".join(f'"{line}\\n"\n' for line in lines),
        "steps.h": "".join(
            "{" + ", ".join(f"{field}u" for field in step) + "},\n" for step in steps
        ),
    }
