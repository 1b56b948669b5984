"""Packs that the French reader does not know: taught from photos, dealt, or simply played."""

import csv
import json
import shutil
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.core.cards import Picture, Rank
from referee.core.facts import Outcome
from referee.core.inputs import MIDDLE, CorrectCard, Flip, Press, Sense
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.errors import RefereeError
from referee.home.packs import Card, Shelf, TaughtCards
from referee.home.remembered import Choices
from referee.home.teaching import Lesson
from referee.notation.house_rules import house_rules
from referee.runtime.ports import SenseStatus
from referee.sim.motions import RealCard
from referee.sim.pictures import picture
from referee.vision import framing, one_card
from referee.vision.album import Album, Entry, Fit, is_plain
from referee.vision.framing import apart_px, rectangle, with_margin
from referee.vision.likeness import Face
from referee.vision.one_card import halves_joined, possible_cards, the_card_in
from referee.vision.packs import read_taught_cards
from referee.vision.reframing import framed_as_known, trimmed
from referee.wording.menus import Item
from referee.wording.phrases import Say
from tests.conftest import PROJECT, referee, shared
from tests.judge.test_properties import judged
from tests.runtime.box_rig import Table
from tests.vision.faces import reading_of


def photo(path, *numbers, turn_deg=8, blur_px=0):
    table = np.full((420, 330 * max(1, len(numbers)), 3), (60, 100, 140), np.uint8)
    for place, number in enumerate(numbers):
        table[70:350, 70 + 330 * place :][:, :185] = picture("animals", number, (185, 280))
    turn = cv2.getRotationMatrix2D((table.shape[1] / 2, 210), turn_deg, 1)
    table = cv2.warpAffine(table, turn, table.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), cv2.GaussianBlur(table, (0, 0), blur_px) if blur_px else table)
    return path


def names_read(pack, *paths):
    done = referee("read", "--pack", pack, "--json", *paths)
    return [
        [card["name"] for card in json.loads(line)["cards"]] for line in done.stdout.splitlines()
    ]


def test_bad_photos_are_named_and_the_good_ones_are_learnt(tmp_path, home):
    good = [
        photo(tmp_path / f"{name}.jpg", number) for number, name in enumerate(("bear", "Grey cat"))
    ]
    bad = [
        photo(tmp_path / "empty.jpg"),
        photo(tmp_path / "two.jpg", 3, 4, turn_deg=0),
        photo(tmp_path / "soft.jpg", 5, blur_px=7),
    ]
    done = referee("learn", "My Farm", *good, *bad, "--json")
    assert (done.returncode, json.loads(done.stdout)["learnt"]) == (2, ["bear", "Grey cat"])
    for line, cause in zip(
        done.stderr.splitlines(), ("cannot find", "two cards", "blurred"), strict=True
    ):
        assert cause in line
    assert Shelf.of(home).open("my farm").aspect == pytest.approx(185 / 280, abs=0.03)

    assert (
        "Rename one"
        in referee("learn", "my farm", good[0], photo(tmp_path / "more/Bear.png", 6)).stderr
    )
    tries = [photo(tmp_path / f"try{number}.jpg", number, turn_deg=175) for number in (1, 0, 7)]
    assert names_read("my farm", *tries) == [["Grey cat"], ["bear"], []]
    assert referee("packs", "--rename", "my farm", "zoo").stdout == "zoo: 2 cards\n"
    assert "Did you mean 'zoo'" in referee("read", "--pack", "zo", good[0]).stderr


def test_the_summary_counts_the_photos_left_out_and_the_copies(tmp_path, home):
    photos = photo(tmp_path / "bear.jpg", 0), photo(tmp_path / "empty.jpg")
    assert referee("learn", "farm", *photos, "--copies", "4").stdout == (
        "Learnt 1 card, and left out 1. The new pack 'farm' has 4 cards, with the copies.\n"
    )


def test_a_white_bordered_card_on_a_white_table_is_found_by_its_print(recogniser):
    table = np.full((640, 480, 3), 235, np.uint8)
    table[100:540, 110:370] = (40, 40, 200)
    cv2.ellipse(table, (240, 320), (135, 150), 0, 0, 360, (235,) * 3, cv2.FILLED)
    cv2.putText(table, "4", (190, 380), cv2.FONT_HERSHEY_DUPLEX, 5, (40, 40, 200), 12)
    card = rectangle((240, 320), 290, 470, 0)
    assert min(apart_px(card, each.corners) for each in possible_cards(recogniser, table)) < 35


def test_a_card_that_runs_off_its_photo_is_framed_only_as_far_as_it_shows(recogniser):
    table = np.full((310, 330, 3), (60, 100, 140), np.uint8)
    table[70:, 70:255] = picture("animals", 0, (185, 280))[:240]
    cards = possible_cards(recogniser, table)
    shown = rectangle((162, 190), 185, 240, 0)
    assert min(apart_px(shown, each.corners) for each in cards) < 20


def bear_and_friends(count):
    return [with_margin(picture("animals", number, (80, 112)), 8) for number in range(count)]


def test_a_picture_taught_under_two_names_is_still_read(tmp_path, recogniser):
    crop, _ = the_card_in(recogniser, photo(tmp_path / "bear.jpg", 0))
    lesson = Lesson(pack := TaughtCards(name="farm"))
    remarks = [lesson.learn(name, crop) for name in ("bear", "IMG_1")]
    assert remarks == ["", "this is the same picture as 'bear', so the two will match."]
    pixels = cv2.imread(str(photo(tmp_path / "try.jpg", 0, turn_deg=175)))
    ((entry, _),) = read_taught_cards(recogniser, pack.album(), pixels)
    assert entry.name in ("bear", "IMG_1")


def test_of_two_cards_with_one_name_a_photo_replaces_only_its_own():
    red, blue, other = bear_and_friends(3)
    pack = TaughtCards(name="uno", cards=[Card.of(c, Picture("#1"), "five") for c in (blue, red)])
    kept, replaced = pack.cards
    assert Lesson(pack).learn("Five", red) == "this replaces 'five'."
    assert [(card is kept, card is replaced) for card in pack.cards] == [
        (True, False),
        (False, False),
    ]
    with pytest.raises(RefereeError, match="2 cards are called"):
        Lesson(pack).learn("five", other)


@pytest.mark.parametrize(
    ("name", "number", "with_ranks", "cause"),
    [
        ("7-coins", 1, False, "same picture as 'K-cups'"),
        ("2-cups", 1, True, "same picture as 'K-cups'"),
        ("bear", 2, False, "add --ranks"),
        ("12-coins", 2, True, "must start with a rank"),
    ],
)
def test_a_photo_that_would_spoil_a_pack_is_left_out(name, number, with_ranks, cause):
    crops = bear_and_friends(3)
    cards = [Card.of(crops[0], Rank.SEVEN, "7-coins"), Card.of(crops[1], Rank.KING, "K-cups")]
    pack = TaughtCards(name="spanish", cards=list(cards))
    with pytest.raises(RefereeError, match=cause):
        Lesson(pack, with_ranks=with_ranks).learn(name, crops[number])
    assert pack.cards == cards


def test_a_dark_card_that_is_framed_askew_is_found_by_its_picture():
    true = rectangle((199.5, 199.5), 100, 140, 0)
    tables = []
    for number in range(3):
        table = np.full((400, 400, 3), 200, np.uint8)
        table[150:290, 175:275] = picture("night", 5, (100, 140))
        table[130:270, 150:250] = picture("night", number, (100, 140))
        tables.append(table)
    album = Album(Entry("", Picture(f"#{n}"), trimmed(tables[n], true)) for n in range(2))
    askew = rectangle((214, 219), 100, 140, 0.2)
    found = []
    for table in tables[1:]:
        fits = album.fits(Face(trimmed(table, askew)))
        assert not is_plain(fits)
        found.append(framed_as_known(album, table, askew, fits))
    known, stranger = found
    assert (known.fits[0].entry.kind, stranger) == ("#1", None)
    assert apart_px(known.corners, true) < 4


def test_a_pack_of_version_1_opens_whole(home):
    (home.folder / "packs").mkdir(parents=True)
    shutil.copy(PROJECT / "tests/frozen/pack-1.json", home.folder / "packs/sample.json")
    pack = Shelf.of(home).open("Sample")
    assert [(card.name, card.kind, card.copies) for card in pack.cards] == [
        ("bear", "#1", 4),
        ("K-cups", Rank.KING, 1),
    ]
    assert len(pack.album().entries) == 2


def shown(album, crop):
    entry = Entry("", Rank.JOKER, crop)
    return album.learnt(entry, album.fits(entry.face), may_be_new=True, may_be_a_near_twin=True)


@pytest.mark.parametrize(("rival", "like"), [(0.4, ()), (0.25, ("#2",))])
def test_a_picture_that_is_plainly_known_is_doubted_only_for_a_close_rival(rival, like):
    album = Album()
    for crop in bear_and_friends(2):
        shown(album, crop)
    fits = [
        Fit(unlike, each, 0, np.eye(3))
        for unlike, each in zip((0.05, rival), album.entries, strict=True)
    ]
    album.learnt(Entry("", Rank.JOKER, crop), fits, may_be_new=False, may_be_a_near_twin=False)
    assert album.like(Picture("#1")) == like


def test_near_twins_stay_alike_until_the_table_parts_them():
    bear = with_margin(picture("animals", 0, (80, 112)), 8)
    twin = cv2.addWeighted(
        bear, 0.15, cv2.circle(bear.copy(), (48, 64), 5, (40, 40, 40), -1), 0.85, 0
    )
    album = Album()
    kinds = [
        shown(album, crop)
        for crop in (
            bear,
            twin,
            with_margin(picture("animals", 1, (80, 112)), 8),
            bear[::-1, ::-1].copy(),
        )
    ]
    assert kinds == ["#1", "#2", "#3", "#1"]
    assert (album.like(kinds[0]), album.like(kinds[2])) == (("#2",), ())
    album.settle(kinds[0], kinds[1], same=False)
    shown(album, twin)
    assert album.like(kinds[0]) == ()


@pytest.mark.parametrize("game", ["snap", "middle-pile"])
@pytest.mark.parametrize(
    ("second", "like", "outcome"),
    [("#1", (), "snap"), ("#2", ("#1",), "unsure"), ("#2", (), "false-snap")],
)
def test_nobody_pays_over_pictures_that_cannot_be_told_apart(game, second, like, outcome):
    setup = Setup(game, ("red", "blue"), house_rules(["pack pictures"]), watched=True)
    red, blue = ("red", "blue") if game == "snap" else (MIDDLE, MIDDLE)
    flips = [
        Flip(seconds(1), red, Picture("#1"), "red"),
        Flip(seconds(2), blue, Picture(second), "blue", like=tuple(map(Picture, like))),
    ]
    assert judged(setup, [*flips, Press(seconds(2.5), "red")])[1][0].outcome == outcome


def deal(table, *numbers, pace_s=1.1):
    for number in numbers:
        card = RealCard(list(Rank)[number], 0)
        table.world.tabletop.flip(card, "red", MIDDLE, table.world.now_ns + ms(300))
        table.wait(pace_s)


def test_it_notices_a_strange_pack_and_then_just_plays(home):
    table = Table(home)
    table.box.storage.memory.last = Choices(game="middle-pile")
    table.start("red", "blue")
    table.take_over()
    table.world.tabletop.film.brushes.pack = "animals"
    deal(table, 0, 1, 2, 3, 4, 5, pace_s=1.5)
    assert table.said[-1] == Say.STRANGE_PACK
    table.tap()
    table.take_over()
    assert Say.PICTURE_CARDS in table.said
    deal(table, 4, 5, 5)
    table.race(blue=0, then_s=1)
    assert table.verdicts[-1].reason == "Blue was first and takes 3 cards: the pictures match."


def test_a_pack_is_dealt_from_the_buttons_and_counts_its_copies(home):
    table = Table(home)
    table.world.tabletop.film.brushes.pack = "animals"
    table.choose(Item.TEACH, "red")
    deal(table, 0, 1, 1, 2, 0, 1)
    table.tap()
    pack = Shelf.of(home).open("pack 1")
    assert [card.copies for card in pack.cards] == [2, 3, 1]
    assert pack.aspect == pytest.approx(58 / 88, abs=0.05)
    table.start("red", "blue")
    assert table.box.phase.game.table.ledger.total == 6


def test_ranks_let_another_pack_play_irish_snap(home):
    crops = bear_and_friends(3)
    cards = [
        Card.of(crop, rank)
        for crop, rank in zip(crops, (Rank.SEVEN, Rank.KING, Rank.ACE), strict=True)
    ]
    Shelf.of(home).save(TaughtCards(name="sample", cards=cards))
    table = Table(home)
    table.box.storage.memory.last = Choices(game="irish", rules=["pack sample", "cards 24"])
    table.start("red", "blue")
    table.take_over()
    deal(table, 1, 0)
    table.race(blue=0, red=50, then_s=1)
    assert table.verdicts[-1].reason.endswith("picks up 2 cards: a seven on Seven.")


def test_a_corrected_card_is_read_right_from_then_on(home):
    for evening in range(2):
        table = Table(home)
        if evening:
            table.tap()
        table.box.storage.memory.last = Choices(game="middle-pile")
        table.start("red", "blue")
        table.take_over()
        deal(table, 11)
        if not evening:
            table.box.handle(CorrectCard(table.world.now_ns, MIDDLE, Rank.KING), table.world.now_ns)
            table.until_a_verdict(Outcome.CORRECTION)
        deal(table, 10)
        assert [card.rank for card in table.box.phase.game.table.piles[MIDDLE]] == [
            Rank.KING,
            Rank.JACK,
        ]


def test_a_correction_teaches_nothing_if_cards_may_have_been_laid_unseen(home):
    table = Table(home)
    table.box.storage.memory.last = Choices(game="snap")
    table.start("red", "blue")
    table.take_over()
    table.world.tabletop.flip(RealCard(Rank.TWO, 0), "red", "red", table.world.now_ns + ms(300))
    table.wait(1.2)
    for trouble in ("It has stopped answering.", None):
        table.world.step([SenseStatus(Sense.CAMERA, trouble)])
    table.box.handle(CorrectCard(table.world.now_ns, "red", Rank.KING), table.world.now_ns)
    table.until_a_verdict(Outcome.CORRECTION)
    assert table.box.storage.packs.french.album.entries == []


def test_the_two_ends_of_a_card_are_also_framed_as_one():
    whole, apart = rectangle((100, 100), 60, 100, 0), rectangle((300, 100), 50, 60, 0)
    ends = [rectangle((100, y_px), 50, 60, np.pi / 2) for y_px in (75, 125)]
    (joined,) = halves_joined([*ends, apart])
    assert apart_px(joined, whole) < 1
    astray = rectangle((112, 135), 50, 60, np.pi / 2)
    best, _ = halves_joined([astray, *ends])
    assert apart_px(best, whole) < 1


@pytest.mark.long
@pytest.mark.parametrize(
    ("pack", "share"),
    [("memory", 0.95), ("german-suited", 0.95), ("uno-round", 0.95), ("set", 0.9)],
)
def test_real_photos_of_other_packs(pack, share):
    folder = shared("data/packs")
    with (folder / "labels.csv").open() as labels:
        rows = [
            row for row in csv.DictReader(labels) if (row["pack"], row["role"]) == (pack, "try")
        ]
    assert referee("learn", pack, *(folder / pack / "teach").iterdir()).returncode == 0
    tally = Counter()
    for row, names in zip(
        rows, names_read(pack, *(folder / row["file"] for row in rows)), strict=True
    ):
        tally.update(
            taught=bool(row["name"]),
            right=row["name"] in names,
            wrong=len(set(names) - {row["name"]}),
        )
    assert tally["wrong"] == 0
    assert tally["right"] >= share * tally["taught"]


def snap_with_pictures(home, pack):
    table = Table(home)
    table.box.storage.memory.last = Choices(game="snap", rules=["pack pictures"])
    table.world.picture_pack = pack
    table.start("red", "blue")
    table.take_over()
    return table


@pytest.mark.parametrize("pack", ["animals", "tiles"])
def test_a_stack_that_a_gathered_pile_slides_over_is_not_a_new_picture(home, pack):
    table = snap_with_pictures(home, pack)
    for number, seat in enumerate(["red", "blue"] * 3):
        table.world.tabletop.flip(
            RealCard(list(Rank)[number], 0), seat, seat, table.world.now_ns + ms(300)
        )
        table.wait(1.2)
        table.world.tabletop.sweep(seat, seat, table.world.now_ns + ms(300))
        table.wait(2)
    assert table.box.phase.game.table.history.turn_number == 6


@pytest.mark.parametrize(("pack", "aspect"), [("animals", 58 / 88), ("tiles", 1)])
def test_a_card_is_shown_at_its_own_shape(home, pack, aspect):
    table = snap_with_pictures(home, pack)
    for number, seat in enumerate(["red", "blue"] * 2):
        card = RealCard(list(Rank)[number], 0)
        table.world.tabletop.flip(card, seat, seat, table.world.now_ns + ms(300))
        table.wait(1.3)
    game = table.box.phase.game
    jpeg = game.picture(game.table.piles["blue"][-1].at_ns)
    height_px, width_px, _ = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).shape
    assert width_px / height_px == pytest.approx(aspect, abs=0.08)


@pytest.mark.parametrize("typed", ["Gran's Cards", "gran\u2019s cards", "'Gran's cards'"])
def test_a_packs_name_keeps_its_apostrophe(tmp_path, typed):
    Shelf(tmp_path).save(TaughtCards(name=typed))
    assert Shelf(tmp_path).names() == [house_rules([f"pack {typed}"]).pack_name] == ["gran's cards"]


@pytest.mark.parametrize(
    ("length_px", "small_px", "is_a_scan"), [(316, 80, True), (316, 120, False), (356, 80, False)]
)
def test_pips_in_the_printed_frame_of_a_scan_are_not_cards(length_px, small_px, is_a_scan):
    def framing_of(width_px, long_px, clean_chance):
        corners = framing.rectangle((100, length_px / 2), width_px, long_px, 0)
        return replace(reading_of(None), corners=corners, clean_chance=clean_chance)

    printed, pip = framing_of(170, length_px - 40, 0.08), framing_of(small_px, small_px, 0.9)
    found = one_card._printed_frame_of_a_scan(np.zeros((length_px, 200, 3)), [pip, printed])
    assert [card is printed for card in found] == [True] * is_a_scan
