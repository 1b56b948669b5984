"""Backs, and things that only look like cards."""

from random import Random

import cv2
import numpy as np

from models.training.art import any_colour, flat, stamp, stamp_clip
from models.training.faces import LENGTH_PX, MIDDLE, WIDTH_PX, Face, frame, paper_colour, writing


def draw_back(rng: Random) -> Face:
    card = flat(LENGTH_PX, WIDTH_PX, paper_colour(rng))
    ink = rng.choice(((40, 30, 190), (140, 60, 20), (30, 30, 30), any_colour(rng, 0, 200)))
    edge_px = rng.choice((0, rng.randint(5, 14), rng.randint(5, 14)))
    panel = card[edge_px : LENGTH_PX - edge_px, edge_px : WIDTH_PX - edge_px]
    tile_px = rng.choice((4, 5, 8, 8, 12, 20, 40))
    tile = flat(tile_px, tile_px, ink)
    stamp_clip(tile, rng, tile_px / 2, tile_px / 2, (tile_px, tile_px), (245, 245, 245))
    if rng.random() < 0.3:  # A lattice.
        tile = flat(tile_px, tile_px, ink)
        cv2.line(tile, (0, 0), (tile_px, tile_px), (225, 225, 225), max(1, tile_px // 5))
        tile = np.concatenate([tile, tile[::-1]])
    tile = np.concatenate([tile, tile[:, ::-1]], axis=1)
    tiled = np.tile(tile, (LENGTH_PX // tile_px + 1, WIDTH_PX // tile_px + 1, 1))
    panel[:] = tiled[: panel.shape[0], : panel.shape[1]]
    for _ in range(rng.randint(0, 3)):
        size_px = (rng.uniform(30, 120), rng.uniform(30, 120))
        colour = rng.choice((None, ink, (245, 245, 245), (245, 245, 245)))
        stamp_clip(card, rng, MIDDLE[0], rng.uniform(50, 105), size_px, colour)
    if rng.random() < 0.9:
        card[LENGTH_PX // 2 :] = card[: LENGTH_PX // 2][::-1, ::-1]
    return Face(card, None)


def draw_lookalike(rng: Random) -> Face:
    """A phone, a note, a wrapper or a printed marker."""
    kind = rng.choice((0, 1, 1, 2, 3))
    card = flat(
        LENGTH_PX,
        WIDTH_PX,
        (any_colour(rng, 0, 40), paper_colour(rng), any_colour(rng), paper_colour(rng))[kind],
    )
    if kind == 0 and rng.random() < 0.7:
        frame(card, 6, 12, any_colour(rng), -1)
        for place in range(rng.randint(0, 20)):
            stamp_clip(card, rng, 27 + place % 4 * 32, 35 + place // 4 * 35, (22, 22))
    if kind in (1, 2):
        for _ in range(rng.choice((0, 0, 3, 8, 14))):
            writing(
                card,
                rng,
                rng.uniform(60, 90),
                rng.uniform(12, 198),
                rng.uniform(50, 120),
                any_colour(rng, 0, 90),
            )
    if kind == 3:
        cells = np.pad(
            np.array(rng.choices((0, 255), k=16), np.uint8).reshape(4, 4), 1, constant_values=255
        )
        stamp(
            card,
            np.kron(cells, np.ones((18, 18), np.uint8)).astype(np.uint8),
            *MIDDLE,
            (20, 20, 20),
        )
    return Face(card, None)
