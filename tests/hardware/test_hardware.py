import json
import subprocess
from random import Random

import cv2
import numpy as np
import pytest

from hardware import generate
from referee.core.cards import Rank
from referee.core.units import ms
from referee.core.words import SEAT_COLOURS
from referee.home.pins import HEADER_PIN_OF_BCM
from referee.home.settings import Settings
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


def test_one_pin_map_feeds_the_diagram_the_guide_and_the_defaults():
    guide, diagram = (
        (generate.HERE / "README.md").read_text(),
        (generate.GENERATED / "wiring.svg").read_text(),
    )
    assert generate.pin_table() in guide
    assert generate.camera_table() in guide
    assert json.loads((generate.GENERATED / "wiring.yml").read_text()) == json.loads(
        generate.wiring()
    )
    for kind, pins in (("button", Settings().button_pins), ("lamp", Settings().lamp_pins)):
        for name, bcm in pins.items():
            assert f"Pi:{HEADER_PIN_OF_BCM[bcm]}:GPIO{bcm} {name} {kind}" in diagram.replace(
                "&#45;", "-"
            )


def test_header_numbers_agree_with_gpiozero():
    from gpiozero.pins.mock import MockFactory

    header = MockFactory(revision="c03114").board_info.headers["J8"].pins
    assert {bcm: header[number].name for bcm, number in HEADER_PIN_OF_BCM.items()} == {
        bcm: f"GPIO{bcm}" for bcm in HEADER_PIN_OF_BCM
    }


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
