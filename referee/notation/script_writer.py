"""Writes presses and corrections as script lines, which is the form of a recorded press log."""

from collections.abc import Mapping

from referee.core import inputs
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE, Input
from referee.core.setup import Setup
from referee.core.units import NS_PER_S, in_ms
from referee.notation.house_rules import as_settings
from referee.notation.setups import POOL

_BARE = {
    inputs.Begin: "begin",
    inputs.Cue: "cue",
    inputs.Undo: "undo",
    inputs.Pause: "pause",
    inputs.Resume: "resume",
    inputs.PutCameraAside: "camera-aside",
    inputs.StartClock: "start-clock",
}


def heading_lines(setup: Setup) -> list[str]:
    usual = as_settings(HouseRules())
    rules = [f"set {line}" for line in as_settings(setup.rules) if line not in usual]
    stacks = [f"stacks {' '.join(map(str, setup.stacks))}"] * bool(setup.stacks)
    return [f"game {setup.game}", f"players {' '.join(setup.seats)}", *stacks, *rules]


def _words(item: Input, stacks: Mapping[str, int]) -> str | None:
    match item:
        case inputs.Slap():
            return None
        case inputs.Press() if item.resolution_ns:
            return f"press {item.seat} within {in_ms(item.resolution_ns):.6f}"
        case (
            inputs.Press()
            | inputs.Held()
            | inputs.Released()
            | inputs.Stuck()
            | inputs.Flinch()
            | inputs.Leave()
        ):
            return f"{type(item).__name__.lower()} {item.seat}"
        case inputs.NameWinner():
            return f"winner {item.seat}"
        case inputs.Pause(tidying=True) | inputs.PowerCut():
            return "pause to tidy"
        case inputs.Answer():
            return f"answer {POOL if item.choice == MIDDLE else item.choice}"
        case inputs.CorrectCard():
            return f"correct {item.pile} {item.rank}"
        case inputs.Recount():
            counts = {**stacks, **dict(item.stacks)}
            return " ".join(
                ["recount", *(str(counts[seat]) for seat in stacks), item.due or ""]
            ).strip()
        case inputs.SenseLost(sense=inputs.Sense.BUTTONS):
            return "pause"
    return _BARE.get(type(item))


def input_line(item: Input, origin_ns: int, stacks: Mapping[str, int]) -> str | None:
    """None for what the camera and the microphone report. ``stacks`` complete a partial recount."""
    words = _words(item, stacks)
    return words and f"{max(0, item.at_ns - origin_ns) / NS_PER_S:.9f} {words}"
