"""XPC's rules again, written apart from the engine, and random walks through them.

Each step becomes a `struct step` of programs/random_sequence.c.
"""

import random
from collections import defaultdict
from typing import NamedTuple

PROCESSES, SLOTS, SEGMENT_BYTES = 3, 128, 6000
CAP, LINKAGE, SWAPSEG, MASK, OVERFLOW, UNDERFLOW, LOAD, STORE = 2, 3, 4, 5, 6, 7, 11, 12


class View(NamedTuple):
    segment: int = -1
    offset: int = 0
    length: int = 0


class Model:
    """Each action returns its fault's cause, or 0."""

    def __init__(self, link_depth):
        self.link_depth = link_depth
        self.process, self.view, self.mask = 0, View(), (0, 0)
        self.stack = []
        self.rights = {(p, p) for p in range(PROCESSES)} | {(0, 1), (1, 2)}  # caller, callee
        self.slots = defaultdict(View)
        for number in range(2 * PROCESSES):
            self.slots[divmod(number, 2)] = View(number, 0, SEGMENT_BYTES)
        self.bytes = defaultdict(int)
        self.value = 0

    def hold(self, view):
        self.view, self.mask = view, (0, view.length)

    def call(self, callee):
        if (self.process, callee) not in self.rights:
            return CAP
        if len(self.stack) == self.link_depth:
            return OVERFLOW
        passed = View(self.view.segment, self.view.offset + self.mask[0], self.mask[1])
        self.stack.append((self.process, self.view, self.mask, passed))
        self.process = callee
        self.hold(passed)
        return 0

    def return_(self):
        if not self.stack:
            return UNDERFLOW
        if self.view != self.stack[-1][3]:
            return LINKAGE
        self.process, self.view, self.mask, _ = self.stack.pop()
        return 0

    def prefetch(self, callee):
        return 0

    def swap(self, slot):
        if slot >= SLOTS:
            return SWAPSEG
        taken, self.slots[self.process, slot] = self.slots[self.process, slot], self.view
        self.hold(taken)
        return 0

    def mask_(self, offset, length):
        if offset + length > self.view.length:
            return MASK
        self.mask = (offset, length)
        return 0

    def reaches(self, segment, offset):
        return segment == self.view.segment and 0 <= offset - self.view.offset < self.view.length

    def load(self, segment, offset):
        self.value = self.bytes[segment, offset]
        return 0 if self.reaches(segment, offset) else LOAD

    def store(self, segment, offset, value):
        if not self.reaches(segment, offset):
            return STORE
        self.bytes[segment, offset] = value
        return 0

    def grant(self, to):
        self.rights.add((to, self.process))
        return 0

    def revoke(self, of):
        self.rights.discard((of, self.process))
        return 0


def _choose(rng, model):
    """An action and its operands, most of them at the edge of what is allowed."""
    view = model.view
    process = rng.randrange(PROCESSES)
    segment = view.segment if view.segment >= 0 and rng.random() < 0.8 else rng.randrange(6)
    offset = view.offset + rng.choice([-1, 0, 0, 1, view.length - 1, view.length])
    if stored := [place for place, value in model.bytes.items() if value and model.reaches(*place)]:
        segment, offset = rng.choice([(segment, offset), rng.choice(stored)])
    start = rng.choice([0, 1, view.length // 3])
    return rng.choice(
        [("call", process)] * 5
        + [("return_",)] * 2
        + [("swap", rng.randrange(3))] * (1 if view.length else 4)
        + [("load", segment, offset), ("store", segment, offset, rng.randrange(1, 256))] * 2
        + [("grant", process)] * 2
        + [("revoke", process), ("prefetch", process), ("swap", rng.choice([0, 1, 2, SLOTS]))]
        + [("mask_", start, max(0, view.length - start + rng.choice([-1, 0, 1])))] * 2
    )


def _way_back(model):
    """A step towards a return: fetch the segment that was passed, if it is put away."""
    for (process, slot), view in model.slots.items():
        if process == model.process and view == model.stack[-1][3] != model.view:
            return ("swap", slot)
    return ("return_",)


def walk(seed, length, link_depth):
    """Rows of (action, operands, cause, value, process, view, mask). It ends in the client."""
    rng, model, rows = random.Random(seed), Model(link_depth), []

    def take(action, *operands):
        cause = getattr(model, action)(*operands)
        state = (model.process, *model.view, *model.mask)
        rows.append(
            (action.strip("_").title(), *(*operands, 0, 0, 0)[:3], cause, model.value, *state)
        )

    while len(rows) < length or model.stack:
        leaving = model.stack and (len(rows) >= length or rng.random() < 0.08)
        take(*(_way_back(model) if leaving else _choose(rng, model)))
        if len(rows) > 2 * length:  # a segment is stranded in another process's list
            return walk(rng.random(), length, link_depth)
    return rows


def header(rows):
    lines = [f"#define SEGMENT_BYTES {SEGMENT_BYTES}"]
    return "\n".join(lines + ["{" + ", ".join(map(str, row)) + "}," for row in rows]) + "\n"
