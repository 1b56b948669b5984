"""The one place where settings, devices, the box and the page are wired together."""

from referee.app.evening import Evening
from referee.app.sources import OFF, Sources
from referee.app.wiring import give_ears, give_eyes, give_voice, go_without, new_box, table_display

__all__ = [
    "OFF",
    "Evening",
    "Sources",
    "give_ears",
    "give_eyes",
    "give_voice",
    "go_without",
    "new_box",
    "table_display",
]
