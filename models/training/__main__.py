"""Train the networks, one to a core, and write them as ONNX. A stopped run carries on where it was."""

import argparse
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from models.training.learning import train
from models.training.recipes import RECIPES, TABLE


def train_all(names: Sequence[str], share: float, folder: Path, checkpoints: Path) -> None:
    for needed in (folder, checkpoints):
        needed.mkdir(parents=True, exist_ok=True)
    work = partial(train, share=share, folder=folder, checkpoints=checkpoints)
    later = [name for name in names if RECIPES[name].starts_from_the_table]
    # A process for each network, so that its weights do not depend on what else is trained.
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(mp_context=fresh, max_tasks_per_child=1) as cores:
        runs = {name: cores.submit(work, name) for name in names if name not in later}
        if TABLE in runs:
            runs[TABLE].result()
        runs |= {name: cores.submit(work, name) for name in later}
        for run in runs.values():
            run.result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--share", type=float, default=1, help="of each network's usual steps")
    parser.add_argument("--into", type=Path, default=Path("models"))
    parser.add_argument("--checkpoints", type=Path, default=Path(".cache/training"))
    asked = parser.parse_args()
    train_all(asked.only, asked.share, asked.into, asked.checkpoints)
