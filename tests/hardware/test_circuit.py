"""Traces the drawn circuit as a meter would, and counts it against the shopping list."""

from collections import Counter

import pytest

from hardware import circuit, tables
from hardware.circuit import Hole, Lever, Pin, Tab, Wire
from referee.core.words import SEAT_COLOURS
from referee.home.pins import HEADER_PIN_OF_BCM, HEADER_PINS_OF_POWER, OWN_GROUND_PINS, UMPIRE
from referee.home.settings import Settings

FIRST, LIT = list(circuit.first_buttons()), list(circuit.lit_seats())
BUTTONS, LAMPS = (
    {name: Pin(HEADER_PIN_OF_BCM[bcm]) for name, bcm in pins.items()}
    for pins in (Settings().button_pins, Settings().lamp_pins)
)
SOLID_WIRE_M = 0.12


def leg(number):
    """Legs count anticlockwise from the notch, seen from above."""
    if number <= 9:
        return Hole("e", circuit.CHIP_COLUMN + number - 1)
    return Hole("f", circuit.CHIP_COLUMN + 18 - number)


def metal_of(end):
    """What the end is joined to with no wire at all."""
    for power, pins in HEADER_PINS_OF_POWER.items():
        if end in map(Pin, pins):
            return power
    if isinstance(end, Hole):
        return (end.row in circuit.UPPER_ROWS, end.column) if len(end.row) == 1 else (end.row,)
    return end


def joined_to(end, links):
    wires = [{metal_of(k.start), metal_of(k.end)} for k in links if k.wire is not Wire.RESISTOR]
    net = {metal_of(end)}
    for _ in wires:
        net = net.union(*(wire for wire in wires if wire & net))
    return net


def pins_and_tabs(end, links):
    return {each for each in joined_to(end, links) if isinstance(each, Pin | Tab | str)}


def ends(links):
    return Counter(end for link in links for end in (link.start, link.end))


def bought(step):
    return Counter({part.name: part.quantity for part in tables.parts() if part.step == step})


@pytest.mark.parametrize(("links", "names"), [(FIRST, [*SEAT_COLOURS[:4], UMPIRE]), (LIT, BUTTONS)])
def test_each_button_joins_its_own_pin_to_ground_and_to_nothing_else(links, names):
    for name in names:
        assert pins_and_tabs(BUTTONS[name], links) == {BUTTONS[name], Tab(name, "NO")}
    assert pins_and_tabs(Pin(6), links) == {"ground", *(Tab(name, "COM") for name in names)}


def test_each_button_is_pulled_up_to_3v3_and_5v_reaches_only_the_lamps():
    pulled_up = [
        pins_and_tabs(link.start, LIT) | pins_and_tabs(link.end, LIT)
        for link in LIT
        if link.wire is Wire.RESISTOR
    ]
    assert pulled_up == [{pin, Tab(name, "NO"), "3.3 V"} for name, pin in BUTTONS.items()]
    assert pins_and_tabs(Pin(2), LIT) == {"5 V", *(Tab(seat, "LED +") for seat in LAMPS)}


def test_each_lamp_goes_through_its_own_channel_of_the_chip():
    for channel, (seat, pin) in enumerate(LAMPS.items(), start=1):
        assert pins_and_tabs(leg(channel), LIT) == {pin}
        assert pins_and_tabs(leg(19 - channel), LIT) == {Tab(seat, "LED -")}
    assert "ground" in pins_and_tabs(leg(9), LIT)
    assert not pins_and_tabs(leg(10), LIT)


def test_every_end_has_a_hole_of_its_own_that_can_grip_it():
    for used in (ends(FIRST), ends(LIT) + Counter(map(leg, range(1, 19)))):
        for end, wires in used.items():
            assert wires <= (end.ways if isinstance(end, Lever) else 1), end
            if isinstance(end, Hole) and len(end.row) > 1:
                assert end.column in circuit.RAIL_COLUMNS
    stranded = ends(link for link in LIT if link.wire is Wire.CORE)
    assert all(isinstance(end, Lever | Tab) for end in stranded)


def test_the_first_steps_parts_build_it():
    needed = Counter(link.wire for link in FIRST) | Counter(
        {"Plain arcade button": len(OWN_GROUND_PINS)}
    )
    assert not needed - bought("1")


def test_the_second_steps_parts_build_eight_seats():
    wires, used, pods = Counter(link.wire for link in LIT), ends(LIT), len(BUTTONS)
    ways = Counter(end.ways for end in used if isinstance(end, Lever))
    tabs = Counter(end.button for end in used if isinstance(end, Tab))
    needed = {
        Wire.JUMPER: wires[Wire.JUMPER],
        Wire.RESISTOR: wires[Wire.RESISTOR],
        Wire.SOLID: wires[Wire.SOLID] * SOLID_WIRE_M,
        Wire.CORE: len(tabs),
        "Lit arcade button": len(LAMPS),
        "Two-way lever connector": ways[2],
        "Five-way lever connector": ways[5],
        "Spade connector": tabs.total() - tabs[UMPIRE],
        "Small spade connector": tabs[UMPIRE],
        "Cable tie": 2 * pods + 4,
        "Rubber foot": 4 * pods,
        "Screw for the Pi": 4,
    }
    assert (len(LAMPS), max(tabs.values())) == (8, 4)
    assert not Counter(needed) - bought("2")
