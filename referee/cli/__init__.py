"""The ``referee`` command. Each command has a file, and loads its heavy parts only when it runs."""

import logging
import os
import signal
import sys

import typer

from referee.cli import (
    bench,
    demo,
    doctor,
    games,
    hear,
    judge,
    keep,
    learn,
    model,
    odds,
    party,
    play,
    read,
    replay,
    report,
    score,
)
from referee.errors import RefereeError

commands = typer.Typer(
    help="A referee for Snap and Irish Snap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in (
    play.play, demo.demo, read.read, hear.hear, judge.judge, replay.replay, games.games, odds.odds,
    bench.bench, score.score, doctor.doctor, model.model, learn.learn, learn.packs, party.party,
    report.report, keep.keep,
):  # fmt: skip
    commands.command()(_command)


def _keep_hold_of_stderr() -> None:
    """Each time PortAudio starts, sounddevice points descriptor 2 at nothing for a moment.

    What another thread said just then would be lost, so Python writes to a copy.
    """
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, encoding=sys.stderr.encoding)


def main() -> None:
    _keep_hold_of_stderr()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or Windows takes many seconds to open a webcam. It must be set before OpenCV is loaded.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        commands(prog_name="referee")
    except RefereeError as error:
        print(" ".join(str(error).split("\n")), file=sys.stderr)
        sys.exit(2)
