"""The drawings of the build guide. Every number in them comes from ``circuit``."""

from collections.abc import Callable, Iterable

from hardware import circuit
from hardware.circuit import Hole, Lever, Link, Pin, Wire
from hardware.pen import COLOURS, FAINT, INK, METAL, PAPER, Pen, Point
from referee.home.pins import HEADER_PINS_OF_POWER, LAMP_PINS

BOARD_GREEN, BOARD_CREAM = "#d9ecd9", "#f6f3ea"
PIN_PITCH, HOLE_PITCH = 36, 34
ROW_Y = {
    circuit.RAIL_5V: 215,
    **{row: 284 + HOLE_PITCH * n for n, row in enumerate(reversed(circuit.UPPER_ROWS))},
    **{row: 500 + HOLE_PITCH * n for n, row in enumerate(reversed(circuit.LOWER_ROWS))},
    circuit.RAIL_3V3: 722,
    circuit.RAIL_GROUND: 756,
}
UNUSED_RAIL_Y, COLUMN_NUMBERS_Y = 181, 256


def _use_of(link: Link) -> tuple[str, str]:
    """What a wire from the header is for, and whose colour it takes."""
    for power, pins in HEADER_PINS_OF_POWER.items():
        if link.start in [*map(Pin, pins)]:
            return (f"{link.seat} {power}" if link.seat else power), power
    is_lamp = link.seat in LAMP_PINS and link.start == circuit.lamp_pin(link.seat)
    return f"{link.seat} {'lamp' if is_lamp else 'button'}", link.seat


def _pi_in_small(pen: Pen) -> None:
    pen.text((24, 92), "Hold the Pi like this, chips up:", anchor="start")
    pen.box((50, 150), (168, 255), BOARD_GREEN, corner=10)
    pen.box((110, 138), (44, 14), INK, corner=2)
    pen.text((132, 124), "memory card (underneath)", 13)
    pen.box((192, 168), (20, 156), INK, corner=2)
    for row in range(20):
        for x in (197, 207):
            pen.dot((x, 174 + 7.6 * row), 2, "#e8c860", "none")
    pen.text((150, 174), "pin 1", 13, "end", bold=True)
    pen.line((154, 174), (194, 174), colour=COLOURS["red"], width=2)
    pen.box((98, 230), (46, 46), METAL)
    for left in (56, 110, 164):
        pen.box((left, 358), (48, 56), METAL, corner=2)
    pen.text((134, 432), "USB and network sockets", 13)
    pen.text(
        (24, 480),
        "Odd pins are on the inside,\nand even pins at the edge.\n\nCount the rows from the\n"
        "memory card's end.\n\nUnplug the power first.",
        anchor="start",
    )


def _header(title: str, links: Iterable[Link]) -> Pen:
    pen = Pen(title, 820, 850)
    _pi_in_small(pen)
    uses = {link.start.number: _use_of(link) for link in links if isinstance(link.start, Pin)}
    pen.box((528, 82), (84, 20 * PIN_PITCH + 10), BOARD_GREEN)
    pen.text((312, 74), "row", 13, colour=FAINT)
    for number in range(1, 41):
        row, at_the_edge = divmod(number - 1, 2)
        x, y = 550 + 40 * at_the_edge, 105 + PIN_PITCH * row
        if at_the_edge:
            pen.text((312, y), str(row + 1), 13, colour=FAINT)
        words_at, anchor = ((624, y), "start") if at_the_edge else ((516, y), "end")
        if number in uses:
            words, owner = uses[number]
            pen.badge((x, y), number, owner)
            pen.text(words_at, words[0].upper() + words[1:], 17, anchor, bold=True)
        else:
            pen.text((x, y), str(number), 13, colour=FAINT)
            if number in HEADER_PINS_OF_POWER["5 V"]:
                pen.text(words_at, "5 V: leave it empty", 14, anchor, colour=COLOURS["5 V"])
    return pen


def first_header() -> Pen:
    return _header("Step 1: where each button's two wires go", circuit.first_buttons())


def lit_header() -> Pen:
    return _header("Step 2: the pins that go to the breadboard", circuit.lit_seats())


def _place(hole: Hole) -> Point:
    return 96 + HOLE_PITCH * hole.column, ROW_Y[hole.row]


def _bare_breadboard(pen: Pen) -> None:
    pen.box((84, 152), (1078, 634), BOARD_CREAM)
    pen.box((84, 452), (1078, 16), "#e2ddcf", "none", 0)
    for y, colour in ((164, "blue"), (232, "red"), (705, "red"), (773, "blue")):
        pen.line((140, y), (1140, y), colour=COLOURS[colour], width=2.5)
    for row, y in (*ROW_Y.items(), ("", UNUSED_RAIL_Y)):
        is_a_rail = len(row) != 1
        pen.text((76, y), row, 16, "end", bold=True)
        for column in circuit.RAIL_COLUMNS if is_a_rail else range(1, circuit.COLUMNS + 1):
            pen.box((_place(Hole("a", column))[0] - 4, y - 4), (8, 8), "#77736a", "none", 1)


def _column_numbers(pen: Pen) -> None:
    pen.text((76, COLUMN_NUMBERS_Y), "column", 14, "end")
    for column in range(1, circuit.COLUMNS + 1):
        x, _ = _place(Hole("j", column))
        pen.box((x - 12, COLUMN_NUMBERS_Y - 9), (24, 18), BOARD_CREAM, "none")
        pen.text((x, COLUMN_NUMBERS_Y), str(column), 14)


def _chip(pen: Pen) -> None:
    left, top = _place(Hole("f", circuit.CHIP_COLUMN))
    length, bottom = HOLE_PITCH * (circuit.CHIP_LEGS_A_SIDE - 1), ROW_Y["e"]
    for leg in range(circuit.CHIP_LEGS_A_SIDE):
        pen.box((left - 6 + HOLE_PITCH * leg, top - 6), (12, bottom - top + 12), METAL, corner=2)
    pen.box((left - 18, top + 10), (length + 36, bottom - top - 20), INK, corner=3)
    pen.dot((left - 18, (top + bottom) / 2), 12, BOARD_CREAM, "none")
    pen.text((left + 4, (top + bottom) / 2), "◀ notch", 14, "start", colour=PAPER, bold=True)
    pen.text((left + length - 10, (top + bottom) / 2), "ULN2803A", 18, "end", colour=PAPER)


def _resistor(pen: Pen, start: Point, end: Point) -> None:
    """Its stripes say 4.7 kilohms."""
    pen.line(start, end, colour=FAINT, width=3)
    x, middle = start[0], (start[1] + end[1]) / 2
    pen.box((x - 8, middle - 20), (16, 40), "#e3c896")
    for down, colour in ((-11, "yellow"), (-3, "purple"), (5, "red")):
        pen.line((x - 6, middle + down), (x + 6, middle + down), colour=COLOURS[colour], width=3.5)


def _to_a_lever(pen: Pen, hole: Hole, lever: Lever, owner: str) -> None:
    x, y = _place(hole)
    if lever.ways > 2:
        end_y = 112 if hole.row == circuit.RAIL_5V else 826
        pen.wire((x, y), (x, end_y), owner=owner)
        pen.box((x - 88, end_y - 16), (176, 32), PAPER)
        pen.text((x, end_y), f"five-way: {lever.name}", 14, bold=True)
    else:
        end_y = 150 if hole.row == "j" else 440
        pen.wire((x, y), (x, end_y), owner=owner)
        pen.box((x - 14, end_y - 128), (28, 128), PAPER)
        pen.text((x, end_y - 64), lever.name, 14, bold=True, upright=True)
    pen.dot((x, y), 6, METAL)


def _breadboard_key(pen: Pen) -> None:
    pen.badge((110, 890), circuit.button_pin("red").number, "red")
    pen.text((140, 890), "A jumper wire from this hole to that pin of the Pi.", 16, "start")
    pen.wire((92, 930), (112, 930), owner="red")
    pen.box((112, 919), (18, 22), PAPER, corner=3)
    pen.text((140, 930), "A solid wire, to a lever connector with that label.", 16, "start")
    _resistor(pen, (660, 866), (660, 920))
    pen.text((686, 890), "A 4.7 kΩ resistor, either way round.", 16, "start")


def breadboard() -> Pen:
    pen = Pen("Step 2: the breadboard, hole by hole", 1190, 960)
    _bare_breadboard(pen)
    _chip(pen)
    for link in circuit.lit_seats():
        match link:
            case Link(Wire.JUMPER, Pin() as pin, Hole() as hole):
                pen.badge(_place(hole), pin.number, link.seat or hole.row)
            case Link(Wire.RESISTOR, Hole() as start, Hole() as end):
                _resistor(pen, _place(start), _place(end))
            case Link(Wire.SOLID, Hole() as hole, Lever() as lever):
                _to_a_lever(pen, hole, lever, link.seat or hole.row)
            case Link(Wire.SOLID, Hole() as start, Hole() as end):
                pen.wire(_place(start), _place(end), owner=end.row)
                for hole in (start, end):
                    pen.dot(_place(hole), 6, METAL)
    _column_numbers(pen)
    _breadboard_key(pen)
    return pen


def _stop(pen: Pen, x: float, y: float, words: str, fill: str = PAPER, width: float = 150) -> None:
    pen.box((x - width / 2, y - 27), (width, 54), fill)
    pen.text((x, y - 9.5 * words.count("\n")), words, 14)


def one_seat(seat: str = "red") -> Pen:
    pen = Pen(f"Step 2: one seat's four wires ({seat}; the others are alike)", 1100, 600)
    for x, words in (
        (70, "The Pi"),
        (330, "The breadboard"),
        (650, "Lever connectors"),
        (985, "The button"),
    ):
        pen.text((x, 88), words, 16, bold=True)
    pen.box((770, 172), (120, 386), "#eeeeee", FAINT, 20)
    pen.text((830, 88), "The lead", 16, bold=True)
    for y, words in ((290, "its switch"), (470, "its lamp")):
        pen.box((930, y - 82), (110, 164), "#eeeeee", FAINT)
        pen.text((985, y), words, 14)
    column, lamp = circuit.button_column(seat), circuit.lamp_column(seat)
    feeds = circuit.FEED_PINS
    strip = f"In at c{column},\nout at e{column}"
    chip = f"In at c{lamp}, through\nthe chip, out at j{lamp}"
    rows = (
        (circuit.button_pin(seat).number, seat, strip, f"two-way:\n{seat} switch", "NO"),
        (feeds["ground"], "ground", "The ground rail", "five-way:\nground A", "COM"),
        (feeds["5 V"], "5 V", "The 5 V rail", "five-way:\n5 V A", "LED +"),
        (circuit.lamp_pin(seat).number, seat, chip, f"two-way:\n{seat} lamp", "LED −"),  # noqa: RUF001
    )  # fmt: skip
    pen.wire((70, 135), (260, 135), owner="3.3 V")
    pen.badge((70, 135), feeds["3.3 V"], "3.3 V")
    _resistor(pen, (330, 150), (330, 220))
    pen.text((348, 186), f"4.7 kΩ, into a{column}", 14, "start")
    pen.box((240, 118), (180, 34), BOARD_CREAM)
    pen.text((330, 135), "The 3.3 V rail", 14)
    for number, (pin, owner, on_the_board, lever, tab) in enumerate(rows):
        y = 245 + 90 * number
        pen.wire((70, y), (950, y), owner=owner)
        pen.badge((70, y), pin, owner)
        _stop(pen, 330, y, on_the_board, BOARD_CREAM, 180)
        _stop(pen, 650, y, lever)
        _stop(pen, 985, y, tab, METAL, 80)
        for x, words in ((160, "jumper"), (497, "solid wire"), (830, f"core {number + 1}")):
            pen.text((x, y - 17), words, 13)
    return pen


def _dome(pen: Pen, x: float, y: float, radius: float) -> None:
    pen.box((x - radius + 8, y - 26), (2 * radius - 16, 50), COLOURS["red"], corner=24)
    pen.box((x - radius, y), (2 * radius, 26), INK)


def _tab(pen: Pen, at: Point, size: Point, words_at: Point, words: str, anchor: str) -> None:
    pen.box(at, size, "#d9b44a", corner=2)
    name, _, more = words.partition("\n")
    pen.text(words_at, name, 16, anchor, bold=True)
    pen.text((words_at[0], words_at[1] + 21), more, 14, anchor)


def button_tabs() -> Pen:
    pen = Pen("A button's tabs, from the side", 1000, 560)
    pen.text((170, 92), "A plain button", 17, bold=True)
    _dome(pen, 170, 160, 62)
    pen.box((125, 186), (90, 100), "#555555")
    for left in (140, 188):
        pen.box((left, 286), (12, 40), "#d9b44a", corner=2)
    pen.text((170, 356), "Two tabs: one wire on each,\neither way round.")

    pen.text((640, 92), "A lit button", 17, bold=True)
    _dome(pen, 640, 160, 120)
    pen.box((605, 186), (70, 80), "#555555")
    pen.box((590, 266), (100, 56), "#e8e8e8")
    pen.text((640, 294), "lamp", 14)
    _tab(pen, (552, 288), (38, 12), (542, 284), "LED +\ncore 3, to 5 V", "end")
    _tab(pen, (690, 288), (38, 12), (738, 284), "LED −\ncore 4, to its lamp connector", "start")  # noqa: RUF001
    pen.box((580, 322), (120, 96), "#333333")
    pen.text((640, 370), "switch", 14, colour=PAPER)
    _tab(pen, (700, 346), (38, 12), (748, 342), "NO\ncore 1, to its switch connector", "start")
    _tab(pen, (700, 394), (38, 12), (748, 394), "NC\nleave it empty", "start")
    _tab(pen, (600, 418), (12, 38), (588, 440), "COM\ncore 2, to ground", "end")
    pen.text(
        (640, 505),
        "Makers differ, so go by the letters printed on the switch.\n"
        "If the lamp stays dark, swap its two wires. That does no harm.",
    )
    return pen


DRAWINGS: dict[str, Callable[[], Pen]] = {
    "header-first": first_header,
    "header-lit": lit_header,
    "one-seat": one_seat,
    "breadboard": breadboard,
    "button-tabs": button_tabs,
}
