from pathlib import Path
from typing import Annotated

import typer

from referee.cli.model import download_with_a_bar
from referee.cli.output import AsJson, Sets, notice, to_the_terminal
from referee.cli.table_options import GameName, Players, checked_rules, seats_of
from referee.errors import RefereeError, suggestion

Record = Annotated[
    bool, typer.Option("--record", help="Save each game's frames, sound and presses.")
]
RecordInto = Annotated[
    Path | None, typer.Argument(metavar="[FOLDER]", help="Where --record saves them.")
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="The table display's port.")]


def recording_folder(record: bool, folder: Path | None, usual: Path) -> Path | None:
    if folder and not record:
        raise RefereeError(
            f"'{folder}' is taken as a folder to record into. Add --record, or remove it."
        )
    if folder and (file := next(filter(Path.is_file, (folder, *folder.parents)), None)):
        raise RefereeError(f"{file}: this is a file. Name a folder to record into.")
    return (folder or usual) if record else None


def play(
    folder: RecordInto = None,
    game: GameName = None,
    players: Players = None,
    sets: Sets = None,
    rules: Annotated[
        str | None, typer.Option(help="Play by rules that were saved under this name.")
    ] = None,
    save_rules: Annotated[
        str | None, typer.Option(help="Save these rules under a name, and stop.")
    ] = None,
    camera: Annotated[
        str | None, typer.Option(help="auto, pi, a USB camera's number, a video file, or off.")
    ] = None,
    microphone: Annotated[
        str | None, typer.Option(help="auto, part of a device's name, a sound file, or off.")
    ] = None,
    buttons: Annotated[
        str | None, typer.Option(help="auto, gpio, keys, a press log, or off.")
    ] = None,
    port: Port = None,
    record: Record = False,
    as_json: AsJson = False,
) -> None:
    """Referee real games. With no --players, press your button to join and hold it to start."""
    from referee import app
    from referee.home import Home
    from referee.home.remembered import Choices

    home, sources = Home.find(), app.Sources(camera, microphone, buttons)
    out = to_the_terminal(as_json=as_json)
    box = app.new_box(home, out, must_start=sources.are_live and not save_rules)
    memory, seats = box.storage.memory, seats_of(players) if players else ()
    log = sources.press_log()
    if rules is not None and rules not in memory.saved_rules:
        mend = (
            suggestion(rules, memory.saved_rules)
            if memory.saved_rules
            else "Save some with --save-rules."
        )
        raise RefereeError(f"No rules are saved as '{rules}'. {mend}")
    if game or sets or rules:
        base = (
            memory.saved_rules[rules]
            if rules
            else Choices(game=log.setup.game if log else memory.last.game)
        )
        name = game or base.game
        memory.last = Choices(
            game=name,
            rules=[
                *base.rules,
                *checked_rules(name, sets or [], seats or (log.setup.seats if log else ())),
            ],
        )
    if save_rules:
        memory.save_rules(save_rules, memory.last)
        box.storage.remember()
        notice(box.announcer.warnings.get("disk") or f"Saved as '{save_rules}'.")
        return
    setup = (
        box.joined.next_setup(seats or log.setup.seats)
        if log and (game or sets or rules or seats)
        else sources.logged_setup()
    )
    evening = app.Evening(box, sources, download_with_a_bar)
    try:
        evening.play(
            setup or (box.joined.next_setup(seats) if seats else None),
            port=port,
            record_into=recording_folder(record, folder, home.recordings),
        )
    except KeyboardInterrupt:
        last = box.storage.last_game
        if last is None:
            notice("Stopped.")
        elif last.writer.all_saved:
            notice("Stopped. The game is saved.")
        else:
            notice(f"Stopped. The disk refused {last.writer.path}, so the game is not all saved.")
