"""What each network is, and what it is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np
from torch import nn

from models.training.heaps import Heaps
from models.training.networks import HandFinder, Locator, Reader
from models.training.other_packs import Mix
from models.training.piles import Play
from models.training.scenes import Dealer
from referee.vision import framing
from referee.vision.framing import Floats, Image

Examples = tuple[Image, Floats]
"""Pictures as a network takes them, and an answer for each."""
Draw = Callable[[], Examples]

NO_DARK_FACES = Mix(regional=11, pictured=6, numbered=2, shapes=1, borderless=0)
"""With an ordinary pack, a card that is dark to its edges is a back."""
ANY_PACK = Mix(regional=11, pictured=7, numbered=2, shapes=1, borderless=3)
MOSTLY_PICTURES = Mix(regional=3, pictured=9, numbered=2, shapes=1, borderless=5)


def _crops(seed: int) -> Draw:
    dealer = Dealer(seed, ANY_PACK)

    def draw() -> Examples:
        crop, answers = dealer.crop()
        return framing.reader_input(crop), answers

    return draw


def _one_by_one(scene: Callable[[], Examples], as_input: Callable[..., Image]) -> Draw:
    """A scene has three planes for each view of it."""

    def draw() -> Examples:
        planes, answer = scene()
        views = map(np.ascontiguousarray, np.split(planes, planes.shape[2] // 3, axis=2))
        return as_input(*views)[None], answer[None]

    return draw


def _photos(seed: int) -> Draw:
    return _one_by_one(Dealer(seed, ANY_PACK).scene, framing.locator_input)


def _piles(seed: int) -> Draw:
    play = Play(Dealer(seed, NO_DARK_FACES), Random(f"play {seed}"))
    return _one_by_one(play.scene, framing.table_input)


def _piles_of_pictures(seed: int) -> Draw:
    play = Play(Dealer(seed, MOSTLY_PICTURES), Random(f"play {seed}"), strangers=0.9)
    return _one_by_one(play.scene, framing.table_input)


def _heaps(seed: int) -> Draw:
    play = Heaps(Dealer(seed, NO_DARK_FACES), Random(f"play {seed}"))
    return _one_by_one(play.scene, framing.hands_input)


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    drawer: Callable[[int], Draw]
    steps: int
    drawn_a_step: int
    shown_a_step: int
    """Drawing costs more than learning, so each picture is shown several times."""
    starts_from_the_table: bool = False
    """That network has the same layers, and knows cards and arms already."""
    any_way_round: bool = True
    in_integers: bool = True
    """For those that run often in play."""


TABLE = "table"
RECIPES = {
    TABLE: Recipe(lambda: Locator(6, 17), _piles, 19_000, 7, 28),
    "reader": Recipe(Reader, _crops, 24_000, 12, 80, any_way_round=False),
    "picture-table": Recipe(
        lambda: Locator(6, 17), _piles_of_pictures, 10_000, 6, 28, starts_from_the_table=True
    ),
    "locator": Recipe(
        lambda: Locator(3, 7), _photos, 12_000, 4, 26, starts_from_the_table=True, in_integers=False
    ),
    "hands": Recipe(HandFinder, _heaps, 16_000, 3, 20, starts_from_the_table=True),
}
