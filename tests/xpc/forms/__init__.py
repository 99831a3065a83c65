"""Instruction forms, each run on seeded records of registers and memory."""

import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

RECORD_BYTES = 256


@dataclass(frozen=True)
class Form:
    text: str
    """Instructions, with ; between them."""
    operands: Callable
    """Makes a record from a random.Random."""
    agree: Callable = bytes.__eq__
    """Whether two resulting records are the same in all that is defined."""
    code: str = ""
    """What is assembled, if not the text."""


def integer(rng, bits):
    """Often at the edge of some size."""
    edge = rng.choice([8, 16, 32, 64])
    near = rng.choice([0, 1 << edge - 1, 1 << edge, 1 << rng.randrange(bits)])
    choices = [rng.getrandbits(bits), rng.getrandbits(edge), near + rng.randint(-1, 1)]
    return rng.choice([*choices, choices[2], rng.randint(-70, 70)]) % (1 << bits)


def floating(rng, bits):
    """Ordinary numbers, ties, the limits of each format and integer, denormals and NaNs."""
    digits = {16: 10, 32: 23, 64: 52, 80: 63}[bits]
    top = (1 << bits - 1 - digits - (bits == 80)) - 1
    bias, kept = top // 2, rng.choice([0, 1, 2, 4, 23, 24, 52, 53, digits, digits, digits])
    fraction = rng.choice([rng.getrandbits(digits)] * 4 + [(1 << digits) - 1, 1])
    fraction &= -1 << max(digits - kept, 0)
    limit = bias + rng.choice([15, 31, 63, 127, -126, -149, 1023, -1022]) + rng.randint(-1, 1)
    usual = [bias + rng.randint(-3, 6) for _ in range(5)]
    rare = [0, 0, 1, top - 1, top, top, limit, limit, rng.randrange(top)]
    exponent = min(max(rng.choice(usual + rare), 0), top)
    if bits == 80:
        fraction, digits = fraction | (exponent != 0) << 63, 64
    return rng.getrandbits(1) << bits - 1 | exponent << digits | fraction


def lanes(rng, size, bits, lane):
    """Bytes in which some lanes repeat, so that comparisons find them equal."""
    few = [lane(rng, bits) for _ in range(3)]
    values = [lane(rng, bits) if rng.random() < 0.8 else rng.choice(few) for _ in range(size)]
    return b"".join(value.to_bytes(bits // 8, "little") for value in values)[:size]


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


@cache
def _pool(operands, size):
    rng = random.Random(size)
    return [operands(rng).ljust(RECORD_BYTES, b"\0") for _ in range(size)]


def records(forms, trials):
    rng = random.Random(trials)
    return b"".join(b"".join(rng.sample(_pool(f.operands, 8 * trials), trials)) for f in forms)


def differences(forms, given, wanted, found):
    """A description of the first disagreement of each form."""
    each = len(given) // len(forms)
    for index, form in enumerate(forms):
        if wanted[index * each : (index + 1) * each] == found[index * each : (index + 1) * each]:
            continue
        for at in range(index * each, (index + 1) * each, RECORD_BYTES):
            three = [data[at : at + RECORD_BYTES] for data in (given, wanted, found)]
            if not form.agree(*three[1:]):
                yield f"{form.text}\n" + "".join(_describe(*three))
                break


def _describe(*three):
    rows = zip(*(struct.unpack(f"<{RECORD_BYTES // 8}Q", data) for data in three), strict=True)
    for index, (given, wanted, found) in enumerate(rows):
        if given or wanted or found:
            line = f"  {8 * index:3}: {given:016x} -> {wanted:016x}"
            yield line + (f", not {found:016x}\n" if found != wanted else "\n")
