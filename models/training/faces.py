"""Draws one French-suited card from a pack that has never existed."""

import string
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from models.training import art, glyphs
from models.training.art import Colour, any_colour, flat, stamp, stamp_clip
from models.training.glyphs import sized
from referee.core.cards import SUITS, Rank
from referee.vision.framing import Image, as_image

WIDTH_PX, LENGTH_PX = 150, 210
MIDDLE = (WIDTH_PX / 2, LENGTH_PX / 2)
FOREIGN = ({"J": "B", "Q": "D"}, {"J": "V", "Q": "D", "K": "R", "A": "1"})
COURT_INKS: tuple[Colour, ...] = ((40, 30, 200), (40, 190, 235), (130, 60, 30), (25, 25, 25))

_FOUR = [(x, y) for x in (-1.0, 1.0) for y in (-1.0, 1.0)]
_SIX = [*_FOUR, (-1.0, 0.0), (1.0, 0.0)]
_EIGHT = _FOUR + [(x, y / 3) for x, y in _FOUR]
PIP_PLACES: dict[str, list[list[tuple[float, float]]]] = {
    "2": [[(0, -1), (0, 1)]],
    "3": [[(0, -1), (0, 0), (0, 1)]],
    "4": [_FOUR],
    "5": [[*_FOUR, (0, 0)]],
    "6": [_SIX],
    "7": [[*_SIX, (0, -0.5)]],
    "8": [[*_SIX, (0, -0.5), (0, 0.5)]] * 3 + [_EIGHT],
    "9": [[*_EIGHT, (0, 0)]] * 6 + [[*_EIGHT, (0, -0.67)]],
    "10": [[*_EIGHT, (0, -0.67), (0, 0.67)]],
}


@dataclass(frozen=True)
class Face:
    pixels: Image
    rank: Rank | None
    """None for a back, a card of another pack, or something that is not a card."""
    suit: str = ""
    corner_px: int = 8
    jumbo: bool = False
    other_pack: bool = False
    aspect: float | None = None
    """Width over length, for a card that is not the usual shape."""

    @property
    def is_face(self) -> bool:
        return self.rank is not None or self.other_pack


def paper_colour(rng: Random) -> Colour:
    white = rng.uniform(225, 255)
    if rng.random() < 0.25:
        return white - rng.uniform(0, 60), white - rng.uniform(0, 25), white - rng.uniform(0, 12)
    return white, white, white


def _ink(suit: str, rng: Random) -> Colour:
    if rng.random() < 0.03:
        return any_colour(rng, 0, 150)
    if suit in "HD":
        return rng.uniform(10, 85), rng.uniform(10, 75), rng.uniform(150, 245)
    black = rng.uniform(5, 60)
    return black + rng.uniform(0, 15), black, black


def both_ends(card: Image, mask: Image, x_px: float, y_px: float, ink: Colour) -> None:
    stamp(card, mask, x_px, y_px, ink)
    stamp(card, mask[::-1, ::-1], WIDTH_PX - x_px, LENGTH_PX - y_px, ink)


def writing(
    card: Image, rng: Random, x_px: float, y_px: float, width_px: float, ink: Colour
) -> None:
    words = "".join(rng.choices(string.ascii_uppercase + " 0123456789", k=rng.randint(5, 18)))
    mask = np.zeros((24, 16 * len(words)), np.uint8)
    cv2.putText(mask, words, (0, 20), cv2.FONT_HERSHEY_COMPLEX, 0.75, 255, rng.randint(1, 2))
    stamp(card, sized(mask, width_px, rng.uniform(4, 11)), x_px, y_px, ink)


def frame(card: Image, x_px: float, y_px: float, colour: Colour, line_px: int) -> None:
    far = (round(WIDTH_PX - x_px), round(LENGTH_PX - y_px))
    cv2.rectangle(card, (round(x_px), round(y_px)), far, colour, line_px)


def court_figure(rng: Random, name: str) -> Image:
    """A two-headed court picture. Mostly it says nothing about the rank, so the index must."""
    kind = rng.random()
    if kind < 0.6:
        picture = art.court(name if kind < 0.25 else rng.choice(SUITS) + rng.choice("JQK"))
        if rng.random() < 0.4:
            picture = picture[:, ::-1]
        if rng.random() < 0.3:
            picture = picture[..., rng.choices(range(3), k=3)]
        picture = np.ascontiguousarray(picture)
        if rng.random() < 0.6:  # Real courts are printed with heavier lines.
            picture = as_image(cv2.erode(picture, np.ones((2, 2))))
        return picture
    picture = flat(128, 96, (255, 255, 255))
    for _ in range(rng.randint(1, 3)):
        stamp_clip(
            picture, rng, 48, rng.uniform(35, 70), (rng.uniform(60, 110), rng.uniform(60, 120))
        )
    for _ in range(rng.choice((0, 10, 25))):
        points = np.array([(rng.randint(0, 96), rng.randint(32, 75)) for _ in range(3)], np.int32)
        cv2.fillPoly(picture, [points], rng.choice(COURT_INKS))
        cv2.polylines(picture, [points], True, rng.choice(((0, 0, 0), (255, 255, 255))))
    if rng.random() < 0.85:
        picture[64:] = picture[:64][::-1, ::-1]
    return picture


def _court(
    card: Image, name: str, pip: Image, ink: Colour, inset: tuple[float, float], rng: Random
) -> None:
    x, y = round(inset[0]), round(inset[1])
    panel = card[y : LENGTH_PX - y, x : WIDTH_PX - x]
    picture = sized(court_figure(rng, name), panel.shape[1], panel.shape[0])
    panel[:] = cv2.multiply(panel, picture, scale=1 / 255)
    if rng.random() < 0.75:
        frame(card, x, y, rng.choice((ink, *COURT_INKS[2:])), 1)
    if rng.random() < 0.85:
        size_px = panel.shape[1] * rng.uniform(0.16, 0.27)
        at_x = x + size_px * 0.65 if rng.random() < 0.8 else WIDTH_PX - x - size_px * 0.65
        patch = np.full((int(size_px * 1.4), int(size_px * 1.2)), 255, np.uint8)
        paper = card[2, 2].tolist()
        both_ends(card, patch, at_x, y + 1 + size_px * 0.75, (paper[0], paper[1], paper[2]))
        both_ends(card, sized(pip, size_px, size_px * 1.2), at_x, y + size_px * 0.8, ink)


def _rules(card: Image, clear_x_px: float, clear_y_px: float, rng: Random) -> None:
    """A printed border that breaks off round the index."""
    x, y, ink = rng.randint(8, 28), rng.randint(8, 34), any_colour(rng, 0, 190)
    mask = np.zeros(card.shape[:2], np.uint8)
    cv2.rectangle(mask, (x, y), (WIDTH_PX - x, LENGTH_PX - y), 255, rng.randint(1, 2))
    for way_up in (mask, mask[::-1, ::-1]):
        way_up[: round(clear_y_px), : round(clear_x_px) + 4] = 0
    stamp(card, mask, *MIDDLE, ink)


def _ace(card: Image, pip: Image, ink: Colour, paper: Colour, room_px: float, rng: Random) -> None:
    if rng.random() < 0.5:
        size_px = rng.uniform(22, 48)
        stamp(card, sized(pip, size_px, size_px * rng.uniform(1, 1.3)), *MIDDLE, ink)
        return
    size_px = rng.uniform(0.45, 1) * room_px
    x, y = MIDDLE[0], MIDDLE[1] - rng.uniform(0, 18)
    if rng.random() < 0.4:  # Scrollwork.
        for _ in range(rng.randint(10, 40)):
            turn, out = rng.uniform(0, 6.28), size_px * rng.uniform(0.3, 0.55)
            at = (round(x + out * np.cos(turn)), round(y + 1.25 * out * np.sin(turn)))
            radii = (rng.randint(2, 7), rng.randint(2, 7))
            cv2.ellipse(card, at, radii, rng.uniform(0, 360), 0, 270, ink, 1, cv2.LINE_AA)
        size_px *= rng.uniform(0.6, 0.9)
    elif rng.random() < 0.5:
        colour = ink if rng.random() < 0.7 else None
        stamp_clip(card, rng, x, y, (size_px * 1.15, size_px * 1.35), colour)
        size_px *= rng.uniform(0.4, 1)
    stamp(card, sized(pip, size_px, size_px * rng.uniform(1, 1.3)), x, y, ink)
    for _ in range(rng.randint(0, 3)):
        stamp_clip(
            card,
            rng,
            x,
            y,
            (size_px * rng.uniform(0.3, 0.9), size_px * rng.uniform(0.4, 0.9)),
            paper,
        )
    for line in range(rng.randint(0, 4)):
        writing(card, rng, x, 160 + line * 10, room_px * rng.uniform(0.4, 0.9), ink)
    if rng.random() < 0.3:
        writing(card, rng, x, rng.uniform(18, 42), room_px * rng.uniform(0.4, 0.8), ink)


def _pips(
    card: Image, rank: Rank, pip: Image, ink: Colour, inset: tuple[float, float], rng: Random
) -> None:
    room_x, room_y = MIDDLE[0] - inset[0], MIDDLE[1] - inset[1]
    width_px = room_x * rng.uniform(0.4, 0.74)
    height_px = min(width_px * rng.uniform(1, 1.35), room_y * 0.47)
    mask = sized(pip, width_px, height_px)
    reach_x = (room_x - width_px / 2) * rng.uniform(0.82, 1)
    reach_y = (room_y - height_px / 2) * rng.uniform(0.86, 1)
    for x, y in rng.choice(PIP_PLACES[rank.value]):
        stamp(
            card,
            mask[::-1] if y > 0 else mask,
            MIDDLE[0] + x * reach_x,
            MIDDLE[1] + y * reach_y,
            ink,
        )


def _index(rank: Rank, rng: Random) -> Image:
    text = rank.value
    if rng.random() < 0.25:
        text = rng.choice(FOREIGN).get(text, text)
    if text != "1" and rng.random() < 0.45:
        return glyphs.penned(text, rng)
    return glyphs.typeset(text, glyphs.any_font(rng), rng.choice((0, 0, 1, 2)))


def _ordinary(
    card: Image, rank: Rank, suit: str, paper: Colour, rng: Random, *, jumbo: bool
) -> None:
    ink, pip, index = _ink(suit, rng), glyphs.pip(suit, rng), _index(rank, rng)
    height_px = rng.uniform(27, 52) if jumbo else rng.uniform(15, 29)
    width_px = height_px * min(index.shape[1] / index.shape[0], 0.85) * rng.uniform(0.62, 1.05)
    width_px = min(
        width_px * (rng.uniform(0.85, 1.4) if rank is Rank.TEN else 1), 40 if jumbo else 23
    )
    x_px = max(width_px, height_px * 0.5) / 2 + rng.uniform(2.5, 9)
    y_px = height_px / 2 + rng.uniform(5, 14)
    inset = (max(x_px + width_px / 2 + rng.uniform(0, 6), 21), rng.uniform(15, 30))
    if jumbo:
        inset = (min(max(inset[0], 30), 46), rng.uniform(22, 58))
    if rng.random() < (0.55 if jumbo else 0.06):
        tint = (
            paper[0] - rng.uniform(0, 90),
            paper[1] - rng.uniform(0, 20),
            paper[2] - rng.uniform(0, 20),
        )
        frame(card, inset[0] - 1, inset[1] - 2, tint, -1)
        frame(card, inset[0] - 1, inset[1] - 2, any_colour(rng, 0, 160), rng.choice((1, 1, 2)))
    elif rng.random() < 0.15:
        _rules(card, x_px + width_px / 2, y_px + height_px * 1.4, rng)
    if rng.random() < 0.06:  # A watermark or a souvenir picture.
        marked = card.copy()
        stamp_clip(marked, rng, *MIDDLE, (110, 150))
        card[:] = cv2.addWeighted(card, 0.7, marked, 0.3, 0)
    kind = rng.random()
    if kind < 0.015:  # Packs for poor sight show one large numeral.
        stamp(card, sized(index, 55, 80), *MIDDLE, ink)
    elif kind < {"J": 0.36, "Q": 0.36, "K": 0.36, "A": 0.1}.get(
        rank.value, 0.06
    ):  # Only the index tells what a cartoon is.
        size_px = ((WIDTH_PX - 2 * inset[0]) * rng.uniform(0.6, 1.05), rng.uniform(70, 150))
        for _ in range(rng.randint(1, 2)):
            stamp_clip(card, rng, *MIDDLE, size_px)
    elif rank is Rank.ACE:
        _ace(card, pip, ink, paper, WIDTH_PX - 2 * inset[0], rng)
    elif rank.value in PIP_PLACES:
        _pips(card, rank, pip, ink, inset, rng)
    else:
        _court(card, suit + rank.value, pip, ink, inset, rng)
    small_px = min(height_px * rng.uniform(0.45, 1), 2 * x_px - 2)
    letter, small = (
        sized(index, width_px, height_px),
        sized(pip, small_px, small_px * rng.uniform(1, 1.35)),
    )
    below_px = y_px + height_px / 2 + rng.uniform(1.5, 5) + small.shape[0] / 2
    if rng.random() < (0.15 if rank is Rank.ACE else 0.02) and rank.value not in "JQK":
        stamp(card, letter, x_px, y_px, ink)  # Some packs have an index at one end only.
        stamp(card, small, x_px, below_px, ink)
        return
    for at_x in (x_px, WIDTH_PX - x_px)[: 2 if rng.random() < 0.25 else 1]:
        both_ends(card, letter, at_x, y_px, ink)
        both_ends(card, small, at_x, below_px, ink)


def _continental(card: Image, rank: Rank, suit: str, paper: Colour, rng: Random) -> None:
    """As German and French makers print: a thin index at the very edge, and a court that fills the card."""
    ink, pip = _ink(suit, rng), glyphs.pip(suit, rng)
    text = rng.choices((FOREIGN[0], FOREIGN[1], {}), (6, 1, 2))[0].get(rank.value, rank.value)
    height_px = rng.uniform(13, 23)
    width_px = height_px * rng.uniform(0.5, 0.85) * (1.4 if rank is Rank.TEN else 1)
    x_px, y_px = width_px / 2 + rng.uniform(0, 8), height_px / 2 + rng.uniform(6, 19)
    if rank is Rank.ACE:
        _ace(card, pip, ink, paper, 100, rng)
    elif rank.value in PIP_PLACES:
        _pips(card, rank, pip, ink, (rng.uniform(17, 28), rng.uniform(14, 26)), rng)
    else:
        _bust(card, rng)
        big_px = rng.uniform(20, 32)
        at_x = rng.choice((1, 1, 1, -1)) * rng.uniform(36, 46)
        both_ends(card, sized(pip, big_px, big_px), MIDDLE[0] - at_x, rng.uniform(26, 42), ink)
    if rng.random() < 0.7:
        frame(card, rng.uniform(3, 9), rng.uniform(4, 9), any_colour(rng, 0, 90), 1)
    font = glyphs.serif_font(rng) if rng.random() < 0.6 else glyphs.any_font(rng)
    letter = sized(glyphs.typeset(text, font, rng.choice((0, 0, 0, 1))), width_px, height_px)
    small_px = rng.uniform(9, 15)
    below_px = y_px + height_px / 2 + rng.uniform(2, 10) + small_px / 2
    clearing = np.full((round(below_px - y_px + height_px + 6), round(width_px + 5)), 255, np.uint8)
    for at_x in (x_px, WIDTH_PX - x_px)[: 2 if rng.random() < 0.8 else 1]:
        both_ends(card, clearing, at_x, (y_px + below_px) / 2, paper)
        both_ends(card, letter, at_x, y_px, ink)
        both_ends(card, sized(pip, small_px, small_px * 1.1), at_x, below_px, ink)


def _bust(card: Image, rng: Random) -> None:
    """A head at the top edge and shoulders from side to side, mirrored below."""
    half = card[: LENGTH_PX // 2]
    cloth = sized(court_figure(rng, "HK"), WIDTH_PX, LENGTH_PX)[: len(half)].copy()
    for _ in range(rng.randint(0, 5)):
        size_px = (rng.uniform(40, 110), rng.uniform(35, 70))
        stamp_clip(cloth, rng, rng.uniform(30, 120), rng.uniform(20, 100), size_px)
    outline = np.zeros(half.shape[:2], np.uint8)
    cv2.ellipse(outline, (75, 105), (rng.randint(58, 73), rng.randint(42, 62)), 0, 0, 360, 255, -1)
    head = (rng.randint(66, 86), rng.randint(30, 38))
    cv2.ellipse(outline, head, (rng.randint(18, 30), 30), 0, 0, 360, 255, -1)
    art.blend(half, cloth, outline)
    if rng.random() < 0.6:
        cv2.ellipse(half, (head[0], head[1] + 4), (10, 14), 0, 0, 360, (150, 175, 235), -1)
        stamp_clip(half, rng, head[0], head[1] + 4, (18, 22), (30, 30, 30))
    stamp_clip(half, rng, rng.uniform(108, 126), 48, (rng.uniform(8, 26), rng.uniform(40, 84)))
    half[-1] = 30
    card[len(half) :] = half[::-1, ::-1]


def _joker(card: Image, rng: Random) -> None:
    ink, font = _ink(rng.choice(SUITS), rng), glyphs.any_font(rng)
    size_px = (rng.uniform(60, 112), rng.uniform(90, 170))
    for _ in range(rng.randint(1, 3)):
        stamp_clip(
            card, rng, MIDDLE[0], MIDDLE[1] + rng.uniform(-15, 15), size_px, rng.choice((ink, None))
        )
    for line in range(rng.choice((0, 0, 1, 3))):
        writing(card, rng, MIDDLE[0], 190 - 10 * line, rng.uniform(40, 90), ink)
    kind, height_px, x_px = rng.random(), rng.uniform(9, 18), rng.uniform(9, 16)
    bolder_px, top_px = rng.choice((0, 1, 2)), rng.uniform(6, 14)
    width_px = height_px * rng.uniform(0.7, 1.1)
    for at_x in (x_px, WIDTH_PX - x_px)[: 2 if rng.random() < 0.2 else 1]:
        if kind < 0.75:
            for place, letter in enumerate("JOKER"):
                mask = sized(glyphs.typeset(letter, font, bolder_px), width_px, height_px)
                both_ends(card, mask, at_x, top_px + height_px * (0.5 + place * 1.15), ink)
        elif kind < 0.83:
            word = np.rot90(glyphs.typeset("JOKER", font, bolder_px), 3).copy()
            both_ends(card, sized(word, width_px, height_px * 4), at_x, top_px + height_px * 2, ink)
        else:
            sign = glyphs.typeset(rng.choice("★★✪☆$"), glyphs.FONTS / glyphs.PIP_FONTS[0])
            both_ends(card, sized(sign, 19, 21), at_x + 2, top_px + 12, ink)
    if rng.random() < 0.3:
        word = sized(
            glyphs.typeset("JOKER", font, bolder_px), rng.uniform(45, 85), rng.uniform(10, 20)
        )
        stamp(card, word, MIDDLE[0], rng.choice((22, 188)), ink)


def draw_face(rng: Random) -> Face:
    rank = rng.choice([*Rank, *[Rank.JACK, Rank.QUEEN, Rank.KING] * 2, Rank.ACE])
    suit, paper, jumbo = rng.choice(SUITS), paper_colour(rng), rng.random() < 0.38
    card = flat(LENGTH_PX, WIDTH_PX, paper)
    if rank is Rank.JOKER:
        _joker(card, rng)
    elif rng.random() < (0.3 if rank.value in "JQK" else 0.07):
        jumbo = False
        _continental(card, rank, suit, paper, rng)
    else:
        _ordinary(card, rank, suit, paper, rng, jumbo=jumbo)
    if rng.random() < 0.12:
        frame(card, 0, 0, rng.choice(((25, 25, 25), any_colour(rng, 0, 200))), rng.randint(2, 9))
    elif rng.random() < 0.25:  # The cut edge of thick or grubby stock shows on some sides.
        edge = [part * rng.uniform(0.45, 0.85) for part in paper[2:] * 3]
        for turns in rng.sample(range(4), rng.randint(1, 4)):
            np.rot90(card, turns)[: rng.randint(1, 4)] = sorted(edge)
    for _ in range(rng.choice((0, 0, 0, 0, 2, 6))):  # Creases and scuffs.
        ends = [(rng.randint(0, WIDTH_PX), rng.randint(0, LENGTH_PX)) for _ in range(2)]
        cv2.line(card, ends[0], ends[1], rng.choice((paper, (180, 190, 200))), 1, cv2.LINE_AA)
    corner_px = rng.randint(4, 12) if rng.random() < 0.93 else rng.randint(12, 24)
    return Face(card, rank, "" if rank is Rank.JOKER else suit, corner_px, jumbo)
