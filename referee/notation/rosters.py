"""Lists of names as people paste them: lines, commas, a numbered list or a spreadsheet's columns."""

import csv
import re
import unicodedata

from referee.errors import RefereeError

LONGEST_NAME = 40
_HEADING = re.compile(r"((first|full|given|player) ?)?names?:?|players?:?", re.IGNORECASE)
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


def names_in(text: str) -> list[str]:
    lines = [line for line in text.replace("\ufeff", "").splitlines() if line.strip(" \t,;")]
    try:
        rows = list(map(_cells, lines))
    except csv.Error as error:
        raise RefereeError("That is not a list of names. Put one name on each line.") from error
    headed = (
        next((place for place, cell in enumerate(rows[0]) if _HEADING.fullmatch(cell)), None)
        if rows
        else None
    )
    if headed is not None:
        typed = [row[headed] for row in rows[1:] if len(row) > headed]
    elif len(rows) > 1 and all("\t" in line for line in lines):  # First names and surnames.
        typed = [" ".join(cell for cell in row if not cell.isdecimal()) for row in rows]
    else:
        typed = [
            name
            for row in rows
            for name in (
                *row[:-1],
                *(re.split(r"(?:^|\s)(?:and|&)\s", row[-1]) if row[1:] else row),
            )
        ]
    return [proper_name(name) for each in typed if (name := _MARKER.sub("", each.strip()))]
