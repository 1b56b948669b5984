"""Every wire of the box, worked out from the pin map. The drawings, tables and tests all read this.

A breadboard grips only solid wire, and the leads are stranded so that they can flex. So every core
of a lead ends in a lever connector, and a short solid wire goes on from there.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from string import ascii_uppercase

from referee.home.pins import BUTTON_PINS, HEADER_PIN_OF_BCM, LAMP_PINS, OWN_GROUND_PINS

COLUMNS = 30
LOWER_ROWS, UPPER_ROWS = "abcde", "fghij"
RAIL_COLUMNS = [column for column in range(2, COLUMNS + 1) if column % 6 != 1]
RAIL_3V3, RAIL_GROUND, RAIL_5V = "3.3 V", "ground", "5 V"
FEED_PINS = {RAIL_3V3: 1, RAIL_5V: 2, RAIL_GROUND: 39}
CHIP_COLUMN, CHIP_LEGS_A_SIDE = 21, 9
"""Of leg 1, with the notch to the left. Legs 1 to 8 are inputs, each opposite its output, and 9 is ground."""
LEADS_A_CONNECTOR = 4
"""A five-way connector's other hole takes its feed."""


class Wire(StrEnum):
    READY_MADE = "Button wire"
    JUMPER = "Jumper wire"
    SOLID = "Solid wire"
    CORE = "Four-core cable"
    RESISTOR = "Resistor"


@dataclass(frozen=True)
class Pin:
    number: int


@dataclass(frozen=True)
class Hole:
    row: str
    """A letter, or a rail."""
    column: int

    def __str__(self) -> str:
        return f"{self.row}{self.column}"


@dataclass(frozen=True)
class Lever:
    name: str
    ways: int


@dataclass(frozen=True)
class Tab:
    button: str
    name: str


End = Pin | Hole | Lever | Tab


@dataclass(frozen=True)
class Link:
    wire: Wire
    start: End
    end: End
    seat: str = ""


def button_pin(name: str) -> Pin:
    return Pin(HEADER_PIN_OF_BCM[BUTTON_PINS[name]])


def lamp_pin(seat: str) -> Pin:
    return Pin(HEADER_PIN_OF_BCM[LAMP_PINS[seat]])


def button_column(name: str) -> int:
    """Every other one, so that two resistors' bare legs cannot touch."""
    return 2 + 2 * list(BUTTON_PINS).index(name)


def lamp_column(seat: str) -> int:
    return CHIP_COLUMN + list(LAMP_PINS).index(seat)


def first_buttons() -> Iterator[Link]:
    for name, ground in OWN_GROUND_PINS.items():
        yield Link(Wire.READY_MADE, button_pin(name), Tab(name, "NO"), name)
        yield Link(Wire.READY_MADE, Pin(ground), Tab(name, "COM"), name)


def _to_a_lead(hole: Hole, tab: Tab, name: str) -> Iterator[Link]:
    yield Link(Wire.SOLID, hole, lever := Lever(name, 2), tab.button)
    yield Link(Wire.CORE, lever, tab, tab.button)


def _shared(rail: str, tabs: list[Tab], columns: list[int]) -> Iterator[Link]:
    firsts = range(0, len(tabs), LEADS_A_CONNECTOR)
    for letter, first, column in zip(ascii_uppercase[: len(columns)], firsts, columns, strict=True):
        yield Link(Wire.SOLID, Hole(rail, column), lever := Lever(f"{rail} {letter}", 5))
        for tab in tabs[first : first + LEADS_A_CONNECTOR]:
            yield Link(Wire.CORE, lever, tab, tab.button)


def lit_seats() -> Iterator[Link]:
    for rail, column in ((RAIL_3V3, 20), (RAIL_GROUND, 26), (RAIL_5V, 2)):
        yield Link(Wire.JUMPER, Pin(FEED_PINS[rail]), Hole(rail, column))
    chips_ground = CHIP_COLUMN + CHIP_LEGS_A_SIDE - 1
    yield Link(Wire.SOLID, Hole("a", chips_ground), Hole(RAIL_GROUND, chips_ground))
    for name in BUTTON_PINS:
        column = button_column(name)
        yield Link(Wire.JUMPER, button_pin(name), Hole("c", column), name)
        yield Link(Wire.RESISTOR, Hole("a", column), Hole(RAIL_3V3, column), name)
        yield from _to_a_lead(Hole("e", column), Tab(name, "NO"), f"{name} switch")
    for seat in LAMP_PINS:
        column = lamp_column(seat)
        yield Link(Wire.JUMPER, lamp_pin(seat), Hole("c", column), seat)
        yield from _to_a_lead(Hole("j", column), Tab(seat, "LED -"), f"{seat} lamp")
    yield from _shared(RAIL_GROUND, [Tab(name, "COM") for name in BUTTON_PINS], [5, 11, 17])
    yield from _shared(RAIL_5V, [Tab(seat, "LED +") for seat in LAMP_PINS], [8, 14])
