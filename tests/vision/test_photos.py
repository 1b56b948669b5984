import json
import resource
import struct
import zlib
from functools import partial
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from referee.bench import labelled
from referee.core.cards import Rank
from referee.errors import RefereeError
from referee.sim.film import Film
from referee.sim.motions import RealCard
from referee.sim.tabletop import Tabletop
from referee.vision.photos import open_photo
from referee.vision.recogniser import Sighting
from referee.vision.stills import read_cards
from tests.conftest import referee, shared
from tests.vision.faces import reading_of


def table_photo(piles):
    table = Tabletop(Film((1280, 720), "english", Random(2)), ["red", "blue", "green"], Random(2))
    table.set_out(piles)
    return Image.fromarray(cv2.cvtColor(table.frame(0), cv2.COLOR_BGR2RGB))


def rotated_by_exif(photo, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.rotate(90, expand=True).save(path, exif=exif)


def transparent(photo, path):
    photo = photo.convert("RGBA")
    photo.paste((0, 0, 0, 0), (0, 0, 100, 720))
    photo.save(path)


SAVED_AS = {
    "turned.jpg": rotated_by_exif,
    "grey.png": lambda photo, path: photo.convert("L").save(path),
    "sixteen-bit.png": lambda photo, path: Image.fromarray(
        np.asarray(photo.convert("L"), np.uint16) * 257
    ).save(path),
    "transparent.png": transparent,
    "cmyk.jpg": lambda photo, path: photo.convert("CMYK").save(path),
    "48 megapixels.jpg": lambda photo, path: photo.resize((9240, 5198)).save(path),
    "größe 写真.JPG": lambda photo, path: photo.save(path),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_only_uncovered_cards_are_named_however_the_photo_was_saved(name, tmp_path, recogniser):
    photo = table_photo(
        {
            "green": [RealCard(Rank.TWO, 0), RealCard(Rank.QUEEN, 1)],
            "red": [RealCard(Rank.EIGHT, 3)],
        }
    )
    SAVED_AS[name](photo, tmp_path / name)
    pixels, _ = open_photo(tmp_path / name)
    cards = read_cards(recogniser, pixels)
    assert [card.rank for card in cards] == ["Q", "8"]
    assert cards[1].corners.mean(axis=0) / pixels.shape[1::-1] == pytest.approx(
        [0.5, 0.79], abs=0.04
    )


def test_backs_a_phone_snacks_and_a_speck_are_not_cards(recogniser):
    assert (
        read_cards(recogniser, np.asarray(table_photo({})))
        == read_cards(recogniser, np.zeros((1, 1, 3), np.uint8))
        == []
    )


def test_a_huge_photo_is_refused_before_it_is_decoded(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 13_000, 13_000, 8, 2, 0, 0, 0)
    (tmp_path / "huge.png").write_bytes(
        b"\x89PNG\r\n\x1a\n\0\0\0\r"
        + header
        + struct.pack(">I", zlib.crc32(header))
        + b"\0\0\0\0IDAT"
    )
    with pytest.raises(RefereeError, match="over 150 megapixels"):
        open_photo(tmp_path / "huge.png")


@pytest.mark.parametrize("name", ["huge.jpg", "huge.png"])
def test_a_108_megapixel_photo_opens_within_2_gb(name, tmp_path):
    Image.new("RGB", (12_000, 9000), "green").save(tmp_path / name, compress_level=1)
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (2**31, 2**31))
    done = referee("read", tmp_path / name, "--json", preexec_fn=limit)
    assert (done.returncode, done.stderr, json.loads(done.stdout)["cards"]) == (0, "", [])


def test_corners_are_in_the_photos_own_pixels_though_it_is_shrunk_to_be_read(tmp_path):
    table_photo({"red": [RealCard(Rank.EIGHT, 3)]}).resize((6400, 3600)).save(tmp_path / "big.jpg")
    (card,) = json.loads(referee("read", tmp_path / "big.jpg", "--json").stdout)["cards"]
    assert np.mean(card["corners"], axis=0) / (6400, 3600) == pytest.approx([0.5, 0.79], abs=0.04)


@pytest.mark.parametrize(
    ("rank", "heat", "named"), [(Rank.JOKER, 0.2, 0), (Rank.JOKER, 0.6, 1), (Rank.TWO, 0.2, 1)]
)
def test_a_joker_needs_the_locator_to_see_a_card_too(rank, heat, named):
    card = reading_of(rank)
    networks = SimpleNamespace(
        locate=lambda *_, **__: [Sighting(card.corners, heat)], read=lambda *_: card
    )
    assert len(read_cards(networks, np.zeros((60, 60, 3), np.uint8))) == named


@pytest.mark.long
def test_the_real_photos():
    folder = shared("data/cards")
    figures = labelled.score_photos(folder, labelled.read_labels(folder)[1], print)
    assert figures["right_share"] >= 0.995
    assert figures["wrong"] == 0
