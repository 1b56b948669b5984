"""Just enough SVG for the drawings."""

from html import escape

from referee.home.pins import UMPIRE

INK, FAINT, PAPER, METAL = "#1c1c1c", "#8a8a8a", "#ffffff", "#b9bcc2"
COLOURS = {
    "red": "#d6362b", "blue": "#1f66c9", "green": "#1d8440", "yellow": "#f7d21e", "white": "#ffffff",
    "orange": "#f59024", "purple": "#7b3fb8", "pink": "#f7a6cf", UMPIRE: "#5fd0cc",
    "3.3 V": "#8a5a2b", "5 V": "#8f0f3c", "ground": INK,
}  # fmt: skip
PALE = ("yellow", "white", "orange", "pink", UMPIRE)
Point = tuple[float, float]


class Pen:
    def __init__(self, title: str, width: int, height: int) -> None:
        self._head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            f'font-family="DejaVu Sans, Verdana, sans-serif">\n<title>{escape(title)}</title>'
        )
        self._marks: list[str] = []
        self.box((0, 0), (width, height), PAPER, "none", 0)
        self.text((24, 40), title, 22, "start", bold=True)

    def __str__(self) -> str:
        return "\n".join([self._head, *self._marks, "</svg>\n"])

    def box(self, at: Point, size: Point, fill: str, edge: str = INK, corner: float = 6) -> None:
        self._marks.append(
            f'<rect x="{at[0]:g}" y="{at[1]:g}" width="{size[0]:g}" height="{size[1]:g}" '
            f'rx="{corner:g}" fill="{fill}" stroke="{edge}" stroke-width="1.5"/>'
        )

    def dot(self, at: Point, radius: float, fill: str, edge: str = INK) -> None:
        self._marks.append(
            f'<circle cx="{at[0]:g}" cy="{at[1]:g}" r="{radius:g}" fill="{fill}" stroke="{edge}" '
            'stroke-width="1.5"/>'
        )

    def line(self, *points: Point, colour: str = INK, width: float = 1.5) -> None:
        self._marks.append(
            f'<polyline points="{" ".join(f"{x:g},{y:g}" for x, y in points)}" fill="none" '
            f'stroke="{colour}" stroke-width="{width:g}" stroke-linecap="round" stroke-linejoin="round"/>'
        )

    def wire(self, *points: Point, owner: str) -> None:
        """Outlined, so that a white one shows."""
        self.line(*points, width=7)
        self.line(*points, colour=COLOURS[owner], width=4.5)

    def text(
        self,
        at: Point,
        words: str,
        size: float = 15,
        anchor: str = "middle",
        *,
        colour: str = INK,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        """``at`` is at the middle of the first line's height."""
        turn = f' transform="rotate(-90 {at[0]:g} {at[1]:g})"' * upright
        weight = ' font-weight="bold"' * bold
        for number, line in enumerate(words.split("\n")):
            self._marks.append(
                f'<text x="{at[0]:g}" y="{at[1] + size * (0.35 + 1.35 * number):g}" '
                f'font-size="{size:g}" text-anchor="{anchor}" fill="{colour}"{weight}{turn}>'
                f"{escape(line)}</text>"
            )

    def badge(self, at: Point, number: int, owner: str) -> None:
        """A header pin, wherever its wire goes."""
        self.dot(at, 15, COLOURS[owner])
        self.text(at, str(number), colour=INK if owner in PALE else PAPER, bold=True)
