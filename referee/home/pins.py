"""The one pin map.

The default settings, the drawings and the build guide all come from it.
"""

from referee.core.words import SEAT_COLOURS

UMPIRE = "umpire"
BUTTON_PINS = dict(zip((*SEAT_COLOURS, UMPIRE), (4, 5, 6, 17, 22, 23, 24, 25, 27), strict=True))
LAMP_PINS = dict(zip(SEAT_COLOURS, (12, 13, 16, 26, 19, 20, 21, 18), strict=True))
"""BCM numbers. The last four lamps use the I2S pins, which are free because sound goes by USB."""

HEADER_PIN_OF_BCM = {
    2: 3, 3: 5, 4: 7, 5: 29, 6: 31, 7: 26, 8: 24, 9: 21, 10: 19, 11: 23, 12: 32, 13: 33, 14: 8,
    15: 10, 16: 36, 17: 11, 18: 12, 19: 35, 20: 38, 21: 40, 22: 15, 23: 16, 24: 18, 25: 22, 26: 37, 27: 13,
}  # fmt: skip
HEADER_PINS_OF_POWER = {"3.3 V": (1, 17), "5 V": (2, 4), "ground": (6, 9, 14, 20, 25, 30, 34, 39)}
OWN_GROUND_PINS = {"red": 9, "blue": 30, "green": 34, "yellow": 14, UMPIRE: 20}
"""Header pins, for buttons that plug straight on. Not pin 6, from which a wire could slip onto 5 V."""


def pin_in_words(bcm: int) -> str:
    return f"GPIO{bcm} (header pin {HEADER_PIN_OF_BCM[bcm]})"
