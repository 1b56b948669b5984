"""Scores a folder with a ``labels.csv``, comparing what is named with what is labelled as
multisets.
"""

import csv
import io
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import vosk

from referee.bench import Figures
from referee.core.words import SNAP
from referee.errors import RefereeError
from referee.files import read_text
from referee.hearing.listener import Listener
from referee.hearing.sound import read_blocks
from referee.notation.typed import rank_of
from referee.vision.photos import open_photo
from referee.vision.recogniser import Recogniser
from referee.vision.stills import read_cards

Labels = dict[str, Counter[str]]


def read_labels(folder: Path) -> tuple[str, Labels]:
    """Also gives the column that held them: ``ranks`` for photos, or ``word`` for recordings."""
    path = folder / "labels.csv"
    text = read_text(path).lstrip("\n")
    sheet = csv.DictReader(
        io.StringIO(text), delimiter=max(",;\t", key=text.partition("\n")[0].count), restval=""
    )
    sheet.fieldnames = [name.strip().lower() for name in sheet.fieldnames or ()]
    column = next((name for name in ("ranks", "word") if name in sheet.fieldnames), None)
    if column is None or "file" not in sheet.fieldnames:
        raise RefereeError(
            f"{path}, line 1: the columns are not named. "
            "Name one 'file', and one 'ranks' or 'word'."
        )
    labels: Labels = {}
    for row in filter(lambda row: row["file"].strip(), sheet):
        try:
            words = row[column].lower().split()
            labels[row["file"].strip()] = Counter(
                map(rank_of, words) if column == "ranks" else words
            )
        except RefereeError as error:
            raise RefereeError(f"{path}, line {sheet.line_num}: {error}") from None
    return column, labels


def _compare(
    name: str, named: Counter[str], labelled: Counter[str], report: Callable[[str], None]
) -> Counter[str]:
    if named != labelled:
        report(
            f"{name}: missed [{' '.join((labelled - named).elements())}], wrong "
            f"[{' '.join((named - labelled).elements())}]"
        )
    return Counter(
        labelled=labelled.total(),
        right=(named & labelled).total(),
        wrong=(named - labelled).total(),
    )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def score_photos(folder: Path, labels: Labels, report: Callable[[str], None]) -> Figures:
    recogniser, tally = Recogniser(), Counter[str]()
    for name, labelled in labels.items():
        named = Counter[str](
            card.rank for card in read_cards(recogniser, open_photo(folder / name)[0])
        )
        tally += _compare(name, named, labelled, report)
    right = {"right": tally["right"], "right_share": _share(tally["right"], tally["labelled"])}
    return {"photos": len(labels), "cards": tally["labelled"], **right, "wrong": tally["wrong"]}


def score_speech(
    model: vosk.Model, folder: Path, labels: Labels, children: str, report: Callable[[str], None]
) -> Figures:
    listener = Listener(model)
    adult, child, silent = Counter[str](), Counter[str](), Counter[str]()
    for name, labelled in labels.items():
        named = Counter(
            word
            for call in listener.calls_in(read_blocks(folder / name))
            for word in call.word.split()
        )
        tally = _compare(name, named, labelled, report)
        if not labelled:
            silent.update(clips=1, called=bool(named), snapped=SNAP in named)
        else:
            (child if children and name.startswith(children) else adult).update(tally)
    both = adult + child
    return {
        "words": both["labelled"],
        "right_share": _share(both["right"], both["labelled"]),
        "adults_right_share": _share(adult["right"], adult["labelled"]),
        "children_right_share": _share(child["right"], child["labelled"]),
        "wrong_words": both["wrong"],
        "clips_with_no_call": silent["clips"],
        "of_them_with_a_call": silent["called"],
        "of_them_with_snap": silent["snapped"],
    }
