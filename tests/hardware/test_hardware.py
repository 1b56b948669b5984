import subprocess
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest

from hardware import generate, tables
from hardware.drawings import DRAWINGS
from referee.core.cards import Rank
from referee.core.units import ms
from referee.core.words import SEAT_COLOURS
from referee.home.pins import HEADER_PIN_OF_BCM, HEADER_PINS_OF_POWER
from referee.runtime.eyes import Eyes
from referee.sim import brushes
from referee.sim.film import Film
from referee.sim.motions import RealCard
from referee.sim.tabletop import Tabletop
from referee.vision import mat
from referee.vision.layout import Frame
from referee.vision.pile import Report
from referee.vision.table_model import Piles
from tests.conftest import program


def test_the_guide_and_its_drawings_are_up_to_date_with_the_pin_map():
    guide = (generate.HERE / "README.md").read_text()
    assert tables.filled_in(guide) == guide
    for name, draw in DRAWINGS.items():
        assert (generate.GENERATED / f"{name}.svg").read_text() == str(draw())
        assert f"(generated/{name}.svg)" in guide


def triangles_of(stl):
    facet = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    return np.frombuffer(stl, facet, offset=generate.STL_HEADING_BYTES + 4)["corners"]


@pytest.mark.parametrize("name", generate.PRINTS)
def test_each_stl_is_up_to_date_watertight_and_fits_a_small_printer(name):
    stl = (generate.GENERATED / f"{name}.stl").read_bytes()
    assert stl.startswith(generate.stl_heading(name))
    triangles = triangles_of(stl)
    edges = Counter(
        (tuple(corners[n - 1]), tuple(corners[n]))
        for corners in triangles.tolist()
        for n in range(3)
    )
    assert all(edges[end, start] == times for (start, end), times in edges.items())
    assert 30 < np.ptp(triangles, axis=(0, 1)).max() <= 160


def test_the_lids_openings_are_over_the_pi_once_it_is_turned_over():
    inside_mm, pi_from_mm, pi_to_mm = 150, 64, 149
    x, _, z = triangles_of((generate.GENERATED / "case-lid.stl").read_bytes()).reshape(-1, 3).T
    openings_mm = inside_mm - x[(z == z.min()) & (x > 1) & (x < inside_mm - 1)]
    assert pi_from_mm < openings_mm.min() < openings_mm.max() < pi_to_mm


def test_header_numbers_agree_with_gpiozero():
    from gpiozero.pins.mock import MockFactory

    header = MockFactory(revision="c03114").board_info.headers["J8"].pins
    assert {bcm: header[number].name for bcm, number in HEADER_PIN_OF_BCM.items()} == {
        bcm: f"GPIO{bcm}" for bcm in HEADER_PIN_OF_BCM
    }
    for power, name in (("3.3 V", "3V3"), ("5 V", "5V"), ("ground", "GND")):
        assert set(HEADER_PINS_OF_POWER[power]) == {n for n in header if header[n].name == name}


@pytest.mark.parametrize("paper", generate.PAPERS_MM)
def test_the_tracker_finds_its_piles_on_the_printed_mat(paper, tmp_path, monkeypatch, recogniser):
    subprocess.run(
        [
            program("pdftoppm", "poppler-utils"),
            "-r",
            "50.8",
            "-png",
            generate.GENERATED / f"mat-{paper}.pdf",
            tmp_path / "page",
        ],
        check=True,
    )
    tiles = []
    for page in (cv2.imread(str(path)) for path in sorted(tmp_path.glob("page*"))):
        assert np.array(page.shape[1::-1]) / 2 == pytest.approx(generate.PAPERS_MM[paper], abs=1)
        tiles.append(
            cv2.getRectSubPix(
                page,
                [2 * side for side in mat.TILE_MM],
                [side - 0.5 for side in generate.PAPERS_MM[paper]],
            )
        )
    taped = np.vstack([np.hstack(tiles[:4]), np.hstack(tiles[4:])])
    monkeypatch.setattr(
        brushes,
        "draw_mat",
        lambda px_per_mm: cv2.resize(
            taped, None, fx=px_per_mm / 2, fy=px_per_mm / 2, interpolation=cv2.INTER_AREA
        ),
    )
    table, eyes = (
        Tabletop(Film((1280, 720), "english", Random(0)), SEAT_COLOURS, Random(0)),
        Eyes(recogniser, None),
    )
    eyes.watch(Piles(SEAT_COLOURS))
    for place, seat in enumerate(SEAT_COLOURS):
        table.flip(RealCard(list(Rank)[place], 0), seat, seat, ms(600 + 500 * place))
    sights = [
        sight
        for at_ms in range(33, 5200, 33)
        for sight in eyes.see(Frame(ms(at_ms), table.frame(ms(at_ms))))
    ]
    assert [
        (sight.seen.pile, sight.seen.rank) for sight in sights if isinstance(sight, Report)
    ] == [*zip(SEAT_COLOURS, Rank, strict=False)]
