"""Shortens a Pi camera's fixed exposure in sunlight, and gives it back when the light goes.

The camera's own gain follows the light, so the exposure needs changing only when the gain can fall
no further. A shorter one no longer hides a lamp's flicker, but no lamp is that bright. The limits
are worked out, and have not been tried in real sun.
"""

from referee.core.units import ms
from referee.vision.framing import Image

SHORTEST_US = 100
BURNT_LEVEL, MOST_BURNT_SHARE = 250, 0.03
"""Of 255, and of the picture. A lamp's glint on one card is less than this."""
AT_THE_FLOOR, ROOM_TO_DOUBLE = 1.15, 3.0
"""Times the lowest gain. Halving the exposure doubles the gain, which stays between the two."""
SETTLES_NS = ms(400)
"""A change takes several frames to reach the sensor, and the gain several more to follow."""


class Exposure:
    def __init__(self, usual_us: int, lowest_gain: float) -> None:
        self._usual_us, self._lowest_gain = usual_us, lowest_gain
        self.length_us = usual_us
        self._next_look_ns = 0

    @property
    def is_shortened(self) -> bool:
        return self.length_us < self._usual_us

    def follow(self, pixels: Image, gain: float, at_ns: int) -> bool:
        """True if the length has changed."""
        if at_ns < self._next_look_ns:
            return False
        self._next_look_ns, before_us = at_ns + SETTLES_NS, self.length_us
        burnt_share = (pixels[::16, ::16, 1] >= BURNT_LEVEL).mean()
        if gain <= AT_THE_FLOOR * self._lowest_gain and burnt_share > MOST_BURNT_SHARE:
            self.length_us = max(SHORTEST_US, before_us // 2)
        elif gain >= ROOM_TO_DOUBLE * self._lowest_gain:
            self.length_us = min(self._usual_us, before_us * 2)
        return self.length_us != before_us
