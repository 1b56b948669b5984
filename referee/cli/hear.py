from pathlib import Path
from typing import Annotated

import typer

from referee.cli.model import fetched_model
from referee.cli.output import AsJson, emit, for_each_file
from referee.core.units import NS_PER_S


def hear(
    audio: Annotated[list[Path], typer.Argument(readable=False)], as_json: AsJson = False
) -> None:
    """List the calls in recordings."""
    from functools import cache

    from referee.hearing.listener import Listener
    from referee.hearing.sound import open_recording, read_blocks

    listener = cache(lambda: Listener(fetched_model()))

    def hear_one(path: Path) -> None:
        open_recording(path).close()
        calls = [
            {"word": call.word, "start_s": round(max(0, call.at_ns) / NS_PER_S, 3)}
            for call in listener().calls_in(read_blocks(path))
        ]
        words = ", ".join(f"{call['word']} at {call['start_s']} s" for call in calls) or "no calls"
        emit({"file": str(path), "calls": calls}, f"{path}: {words}", as_json=as_json)

    if any(path.is_file() for path in audio):
        listener()
    for_each_file(audio, hear_one)
