"""Train one network and write it as ONNX. A stopped run carries on from its checkpoint."""

import argparse
import time
from collections import deque
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch

from models.training.networks import Locator, Reader, export
from models.training.optimiser import Optimiser
from models.training.piles import GrowingPile
from models.training.scenes import Dealer, quarter_turned
from referee.vision import framing
from referee.vision.framing import Floats, Image

STEPS = {"locator": 27_000, "pile-locator": 13_000, "reader": 31_000}
PICTURES_A_STEP = {"locator": 32, "pile-locator": 32, "reader": 48}
FRESH_A_STEP = {"locator": 4, "pile-locator": 8, "reader": 16}
"""Drawing costs more than learning, so each picture is shown a few times."""
PEAK_RATE = 3e-3
CHECKPOINT_STEPS = 500


def _batch(name: str, examples: list[tuple[Image, Floats]]) -> tuple[torch.Tensor, torch.Tensor]:
    if name == "reader":
        inputs = np.concatenate([framing.reader_input(crop) for crop, _ in examples])
        answers = np.concatenate([answer for _, answer in examples])
    else:
        examples = [quarter_turned(*example, place % 4) for place, example in enumerate(examples)]
        inputs = np.stack([framing.locator_input(scene) for scene, _ in examples])
        answers = np.stack([answer for _, answer in examples])
    return torch.from_numpy(inputs).to(memory_format=torch.channels_last), torch.from_numpy(answers)


def train(name: str, steps: int, folder: Path, checkpoint: Path) -> None:
    for needed in (folder, checkpoint.parent):
        needed.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    network = (Reader() if name == "reader" else Locator()).to(memory_format=torch.channels_last)
    first_step = 0
    if checkpoint.exists():
        first_step, weights = torch.load(checkpoint)
        network.load_state_dict(weights)
    elif name == "pile-locator":
        network.load_state_dict(torch.load(checkpoint.with_stem("locator"))[1])
    optimiser, rng, dealer = Optimiser(network), Random(first_step), Dealer(first_step)
    deal = {
        "reader": dealer.crop,
        "locator": dealer.scene,
        "pile-locator": GrowingPile(dealer, rng).scene,
    }[name]
    pool = deque((deal() for _ in range(1000)), maxlen=25_000)
    recent: list[list[float]] = []
    started_s = time.monotonic()
    for step in range(first_step + 1, steps + 1):
        pool.extend(deal() for _ in range(FRESH_A_STEP[name]))
        inputs, answers = _batch(name, rng.choices(pool, k=PICTURES_A_STEP[name]))
        losses = network.losses(network(inputs), answers)
        network.zero_grad()
        torch.stack(losses).sum().backward()
        warmed = min(1, (step - first_step) / 100)
        optimiser.step(PEAK_RATE * warmed * min(1, 0.005 + 1.1 * (1 - step / steps)))
        recent.append([loss.item() for loss in losses])
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, network.state_dict()), checkpoint)
            export(network, inputs[:2], str(folder / f"{name}.onnx"))
            took_s = time.monotonic() - started_s
            print(
                f"{name} step {step}, {took_s:.0f} s, losses {np.mean(recent, axis=0).round(3)}",
                flush=True,
            )
            recent.clear()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=STEPS)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--into", type=Path, default=Path("models"))
    parser.add_argument("--checkpoints", type=Path, default=Path(".cache/training"))
    asked = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    saved = asked.checkpoints / f"{asked.network}.pt"
    train(asked.network, asked.steps or STEPS[asked.network], asked.into, saved)
