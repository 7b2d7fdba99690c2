"""The emulator's processor against rp2040py's, which is independent of it. No image is needed."""

import random
import shutil
import struct
import sys

import pytest
from rp2040py.rp2040 import RP2040
from rp2040py.utils.logging import ConsoleLogger, LogLevel

from emulation.core import Core, Halted

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        sys.platform == "win32" or not shutil.which("cc"), reason="it needs GCC or Clang, as `cc`"
    ),
]

RAM, SIO, TIMER, SYSTEM = 0x2000_0000, 0xD000_0000, 0x4005_4000, 0xE000_E000
CODE, DATA, USED_BYTES = RAM + 0x100, RAM + 0x800, 0x1000
SP, LR, PC = 13, 14, 15
CYCLE_NS = 8
EDGES = (0, 1, 2, 31, 32, 33, 255, 256, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFE, 0xFFFF_FFFF)
NOP, WFI, STAY, RETURN = 0xBF00, 0xBF30, 0xE7FE, 0x4770
STORE, LOAD = 0x6008, 0x6808  # Of r0, at r1.
GROUPS = {
    "shifts and sums": range(0x4000),
    "two registers": range(0x4000, 0x4400),
    "high registers": range(0x4400, 0x4700),
    "BX and BLX": range(0x4700, 0x47F8, 8),
    "loads and stores": range(0x4800, 0xA000),
    "addresses": range(0xA000, 0xB100),
    "extending": range(0xB200, 0xB300),
    "reversing": [*range(0xBA00, 0xBA80), *range(0xBAC0, 0xBB00)],
    "PUSH and POP": [*range(0xB401, 0xB600), *range(0xBC01, 0xBE00)],
    "STM and LDM": range(0xC000, 0xD000),
    "branches": [*range(0xD000, 0xDE00), *range(0xE000, 0xE800)],
    "BL": range(0xF000, 0xF800),
    "hints and the mask": [NOP, 0xBF10, 0xBF40, 0xB662, 0xB672],
}


class Pair:
    """Two chips, of which one is run by our processor and the other by rp2040py's."""

    def __init__(self):
        self.mcus = RP2040(), RP2040()
        for mcu in self.mcus:
            mcu.logger = ConsoleLogger(LogLevel.ERROR)
        self.core = Core(self.mcus[0])
        self.ours, self.theirs = self.core.chip, self.mcus[1].core

    def write(self, address, data):
        for mcu in self.mcus:
            memoryview(mcu.sram)[address - RAM : address - RAM + len(data)] = data

    def set(self, registers, flags=(0, 0, 0, 0)):
        for number, value in registers.items():
            self.ours.r[number] = self.theirs.registers[number] = value
        for name, value in zip("nzcv", flags, strict=True):
            setattr(self.ours, name, value)
            setattr(self.theirs, name, bool(value))

    def place(self, *halfwords, at=CODE):
        self.write(at, struct.pack(f"<{len(halfwords)}H", *halfwords))
        self.ours.r[PC] = self.theirs.registers[PC] = at

    def step(self):
        """Runs an instruction on each, and returns what each is left with."""
        began = self.ours.now
        self.core.run(1)
        cycles = (self.ours.now - began) // CYCLE_NS, self.theirs.execute_instruction()
        return [
            {
                "registers": [*registers[:PC], registers[PC] & ~1],
                **{name: bool(getattr(processor, name)) for name in "nzcv"},
                "cycles": count,
                "memory": bytes(mcu.sram[:USED_BYTES]),
            }
            for processor, registers, count, mcu in zip(
                (self.ours, self.theirs),
                (list(self.ours.r), list(self.theirs.registers)),
                cycles,
                self.mcus,
                strict=True,
            )
        ]

    def agree(self):
        ours, theirs = self.step()
        assert ours == theirs
        return ours["registers"]

    def access(self, op, address, value=0):
        self.set({0: value, 1: address})
        self.place(op)
        return self.agree()[0]


@pytest.fixture
def pair():
    return Pair()


def registers_for(op, chance):
    """Any values, but for those that make an address, which has to be aligned and in RAM."""
    values = [chance.choice([chance.choice(EDGES), chance.getrandbits(32)]) for _ in range(PC)]
    values[SP] = DATA + 4 * chance.randrange(64)
    address = DATA + 4 * chance.randrange(64)
    if 0x5000 <= op < 0x9000:
        values[op >> 3 & 7] = address
    if 0x5000 <= op < 0x6000:
        offset = 4 * chance.randrange(64)
        values[op >> 6 & 7] = address // 2 if op >> 6 & 7 == op >> 3 & 7 else offset
    if 0xC000 <= op < 0xD000:
        values[op >> 8 & 7] = address
    return dict(enumerate(values))


def rp2040py_departs(op, registers):
    """Whether it is a case in which rp2040py departs from ARMv6-M."""
    if op >> 6 in (0x4140 >> 6, 0x4180 >> 6):  # ADC and SBC: it adds the carry to an operand first.
        return 0x7FFF_FFFF in (registers[op & 7], registers[op >> 3 & 7])
    if op >> 6 in (
        0x40C0 >> 6,
        0x4100 >> 6,
        0x41C0 >> 6,
    ):  # LSR, ASR and ROR: it gets the carry wrong.
        return not 0 < registers[op >> 3 & 7] & 255 < 32
    if op >> 6 == 0x4080 >> 6:  # LSL, likewise.
        return registers[op >> 3 & 7] & 255 > 32
    if op >> 11 == 0xC000 >> 11:  # STM: it does not move on a base that is in the list.
        return op >> (op >> 8 & 7) & 1
    return op in (0x4778, 0x47F0)  # BX PC and BLX LR: it misreads the target.


@pytest.mark.parametrize("group", GROUPS)
def test_random_instructions_leave_the_same_registers_flags_memory_and_cycles(pair, group):
    chance = random.Random(group)
    for _ in range(3000):
        op = chance.choice(GROUPS[group])
        registers, flags = registers_for(op, chance), [chance.getrandbits(1) for _ in "nzcv"]
        if rp2040py_departs(op, registers):
            continue
        pair.write(RAM, chance.randbytes(USED_BYTES))
        pair.set(registers, flags)
        pair.place(op, 0xD000 | chance.getrandbits(16), at=CODE + chance.choice([0, 2]))
        ours, theirs = pair.step()
        assert ours == theirs, f"{op:#06x} on {registers} and {flags}"


@pytest.mark.parametrize(
    ("op", "before", "after"),  # r0, r1 and the carry; then r0, the carry and the overflow.
    [
        (0x4088, (1, 33, 1), (0, 0, 0)),  # LSL
        (0x40C8, (1, 256, 1), (1, 1, 0)),  # LSR
        (0x40C8, (0x8000_0000, 32, 0), (0, 1, 0)),
        (0x40C8, (0xFFFF_FFFF, 33, 1), (0, 0, 0)),
        (0x4108, (1, 0, 1), (1, 1, 0)),  # ASR
        (0x4108, (0x8000_0000, 255, 0), (0xFFFF_FFFF, 1, 0)),
        (0x41C8, (1, 0, 1), (1, 1, 0)),  # ROR
        (0x41C8, (0x8000_0000, 32, 0), (0x8000_0000, 1, 0)),
        (0x4148, (0x7FFF_FFFF, 0, 1), (0x8000_0000, 0, 1)),  # ADC
        (0x4188, (0x7FFF_FFFF, 0x7FFF_FFFF, 0), (0xFFFF_FFFF, 0, 0)),  # SBC
        (0xC003, (DATA, 0, 0), (DATA + 8, 0, 0)),  # STM
    ],
)
def test_where_rp2040py_departs_it_keeps_to_the_architecture(pair, op, before, after):
    pair.set({0: before[0], 1: before[1]}, (0, 0, before[2], 0))
    pair.place(op)
    pair.core.run(1)
    assert (pair.ours.r[0], pair.ours.c, pair.ours.v) == after


@pytest.mark.parametrize(
    "program",
    [
        [0xF380, 0x8800, 0xF3EF, 0x8200],  # The flags from r0, and into r2.
        [0xF380, 0x8810, 0xF3EF, 0x8210],  # PRIMASK.
        [0xF380, 0x8808, 0xF3EF, 0x8208],  # The stack pointer.
        [0xF3BF, 0x8F5F, 0xF3BF, 0x8F6F],  # DMB and ISB.
    ],
)
def test_special_registers_and_barriers(pair, program):
    pair.set({0: 0xA000_0001})
    pair.place(*program)
    pair.agree()
    pair.agree()


@pytest.mark.parametrize("first", [SIO + 0x60, SIO + 0x68], ids=["unsigned", "signed"])
def test_the_divider(pair, first):
    chance = random.Random(first)
    for _ in range(200):
        pair.access(STORE, first, chance.getrandbits(32))
        pair.access(STORE, first + 4, chance.getrandbits(chance.randint(1, 32)) or 1)
        for offset in (0x78, 0x74, 0x70, 0x78):
            pair.access(LOAD, SIO + offset)


def test_a_spinlock_is_taken_once_until_it_is_given_back(pair):
    lock = SIO + 0x10C
    assert [pair.access(LOAD, lock), pair.access(LOAD, lock)] == [8, 0]
    pair.access(STORE, lock)
    assert pair.access(LOAD, lock) == 8


def handle(pair, interrupt, *handler):
    pair.write(RAM + 4 * (16 + interrupt), struct.pack("<I", DATA + 1))
    pair.place(*handler, at=DATA)
    pair.access(STORE, SYSTEM + 0xD08, RAM)
    pair.access(STORE, SYSTEM + 0x100, 1 << interrupt)


@pytest.mark.parametrize("stack", [RAM + 0x700, RAM + 0x704])
def test_an_interrupt_stacks_and_restores_the_same(pair, stack):
    pair.set({number: number for number in range(SP)} | {SP: stack})
    handle(pair, 30, 0x2000, RETURN)
    pair.access(STORE, SYSTEM + 0x200, 1 << 30)
    assert pair.agree()[LR] == 0xFFFF_FFF9
    registers = pair.agree()
    assert (registers[0], registers[SP], registers[PC]) == (1 << 30, stack, CODE + 2)


def test_a_sleep_lasts_until_the_alarm(pair):
    pair.set({SP: RAM + 0x700})
    handle(pair, 0, STAY)
    pair.access(STORE, TIMER + 0x38, 1)
    pair.access(STORE, TIMER + 0x10, 60_000_000)
    pair.place(WFI)
    pair.core.run(60 * 10**9 - pair.ours.now)
    assert pair.ours.r[PC] == CODE + 2
    pair.core.run(1)
    assert pair.ours.r[PC] == DATA


def test_the_display_gets_whole_messages_at_the_pace_of_its_bus(pair):
    messages, bus = [], 0x4004_4000
    pair.core.attach_display(0, 0x3C, messages.append)
    pair.access(STORE, bus + 4, 0x3C)
    began = pair.ours.now
    for value in (1, 2, 0x200 | 3):
        pair.set({0: value, 1: bus + 0x10})
        pair.place(STORE)
        pair.core.run(1)
    assert messages == [b"\1\2\3"]
    assert pair.ours.now - began == 4 * 22_500 + 3 * 5 * CYCLE_NS


@pytest.mark.parametrize(("op", "cause"), [(0xDE00, "undefined"), (LOAD, "unaligned")])
def test_a_fault_is_raised(pair, op, cause):
    pair.set({1: DATA + 1})
    pair.place(op)
    with pytest.raises(Halted, match=cause):
        pair.core.run(1000)


def test_a_peripherals_exception_reaches_the_caller(pair):
    pair.core.attach_display(0, 0, lambda message: 1 // 0)
    pair.set({0: 0x200, 1: 0x4004_4010})
    pair.place(STORE)
    with pytest.raises(ZeroDivisionError):
        pair.core.run(1000)
