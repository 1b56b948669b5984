"""Writes presses and corrections as script lines, which is the form of a recorded press log."""

from referee.core import inputs
from referee.core.house_rules import HouseRules, as_settings
from referee.core.inputs import MIDDLE, Input
from referee.core.setup import Setup
from referee.core.units import NS_PER_S

_BARE = {
    inputs.Cue: "cue",
    inputs.Undo: "undo",
    inputs.Pause: "pause",
    inputs.Resume: "resume",
    inputs.StartClock: "start-clock",
}


def heading_lines(setup: Setup) -> list[str]:
    usual = as_settings(HouseRules())
    rules = [f"set {line}" for line in as_settings(setup.rules) if line not in usual]
    stacks = [f"stacks {' '.join(map(str, setup.stacks))}"] * bool(setup.stacks)
    return [f"game {setup.game}", f"players {' '.join(setup.seats)}", *stacks, *rules]


def _words(item: Input) -> str | None:
    match item:
        case inputs.Press() | inputs.Stuck() | inputs.Flinch() | inputs.Leave():
            return f"{type(item).__name__.lower()} {item.seat}"
        case inputs.Answer():
            return f"answer {'pool' if item.choice == MIDDLE else item.choice}"
        case inputs.CorrectCard():
            return f"correct {item.pile} {item.rank}"
        case inputs.Recount():
            return (
                f"recount {' '.join(str(count) for _, count in item.stacks)} {item.due or ''}"
            ).strip()
    return _BARE.get(type(item))


def input_line(item: Input, origin_ns: int) -> str | None:
    """None for what the camera and the microphone report."""
    words = _words(item)
    return words and f"{max(0, item.at_ns - origin_ns) / NS_PER_S:.6f} {words}"
