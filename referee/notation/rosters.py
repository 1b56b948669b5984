"""Lists of names as people paste them: lines, commas, a numbered list or a spreadsheet's columns."""

import csv
import re
import unicodedata

from referee.errors import RefereeError

LONGEST_NAME = 40
_NAME_COLUMN = re.compile(
    r"(\w+ |what is your |your )?(fore|sur)?names?\W*|players?\W*", re.IGNORECASE
)
_NO_NAME = re.compile(r"[\d\W]*([ap]m)?|\S+@\S+", re.IGNORECASE)
"""An age, a date or an address."""
_MARKER = re.compile(r"^(\d{1,3}[.):]\s*|[-*•\u2013]\s+)")


def proper_name(typed: str) -> str:
    shown = "".join(each for each in typed if unicodedata.category(each) != "Cc" or each.isspace())
    name = " ".join(
        unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u202a-\u202e]", "", shown)).split()
    )
    if not 0 < len(name) <= LONGEST_NAME:
        raise RefereeError(
            f"'{name[:LONGEST_NAME]}' will not do as a name. Use 1 to {LONGEST_NAME} letters."
        )
    return name


def _cells(line: str) -> list[str]:
    parted_by = "\t" if "\t" in line else ";" if ";" in line else ","
    cells = next(
        csv.reader([re.sub("[“”]", '"', line)], delimiter=parted_by, skipinitialspace=True), []
    )
    return [cell.strip() for cell in cells]


def _one_a_row(rows: list[list[str]]) -> bool:
    """Columns of a sheet, such as a first name and a surname, and not lists of people."""
    return len(rows) > 2 and {len(row) for row in rows} == {2}


def names_in(text: str) -> list[str]:
    lines = [line for line in text.replace("\ufeff", "").splitlines() if line.strip(" \t,;")]
    not_a_list = RefereeError(
        "That is not a plain list of names. Save it as plain text, a name a line."
    )
    try:
        rows = list(map(_cells, lines))
    except csv.Error as error:
        raise not_a_list from error
    if text.lstrip().startswith("{\\rtf"):
        raise not_a_list
    columns = [
        place for row in rows[:1] for place, cell in enumerate(row) if _NAME_COLUMN.fullmatch(cell)
    ]
    if columns:
        people = [[cell for place, cell in enumerate(row) if place in columns] for row in rows[1:]]
    elif _one_a_row(rows) or (len(rows) > 1 and all("\t" in line for line in lines)):
        people = rows
    else:
        people = [
            [name]
            for row in rows
            for name in (
                *row[:-1],
                *(re.split(r"(?:^|\s)(?:and|&)\s", row[-1]) if row[1:] else row),
            )
        ]
    typed = (" ".join(part for part in parts if not _NO_NAME.fullmatch(part)) for parts in people)
    return [proper_name(name) for each in typed if (name := _MARKER.sub("", each.strip()))]
