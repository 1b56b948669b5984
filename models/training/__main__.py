"""Train one network and write it as ONNX. A stopped run carries on from its checkpoint."""

import argparse
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch

from models.training import heaps
from models.training.networks import HandFinder, Locator, Reader, export
from models.training.optimiser import Optimiser
from models.training.piles import Play
from models.training.quantise import quantise
from models.training.scenes import Dealer, quarter_turned
from referee.vision import framing
from referee.vision.framing import Floats, Image

STEPS = {
    "table": 18_000,
    "locator": 14_000,
    "reader": 26_000,
    "hands": 14_000,
    "picture-table": 3000,
}
PICTURES_A_STEP = {"table": 28, "locator": 28, "reader": 48, "hands": 16, "picture-table": 28}
FRESH_A_STEP = {"table": 7, "locator": 4, "reader": 14, "hands": 4, "picture-table": 7}
"""Drawing costs more than learning, so each picture is shown a few times."""
PLANES = {"table": (6, 17), "picture-table": (6, 17), "locator": (3, 7)}
FROM_THE_TABLE = ("locator", "picture-table")
"""These start from the table's network, less any planes that they lack."""
IN_INTEGERS = ("table", "picture-table", "hands")
"""These run on nearly every frame."""
PEAK_RATE = 3e-3
CHECKPOINT_STEPS = 500
Example = tuple[torch.Tensor, Floats]


def _prepared(name: str, picture: Image, answer: Floats) -> Example:
    """As the network takes it, but with the planes last and in half the memory."""
    if name == "reader":
        planes = framing.reader_input(picture)
    elif name == "locator":
        planes, answer = framing.locator_input(picture)[None], answer[None]
    else:
        views = map(np.ascontiguousarray, np.split(picture, picture.shape[2] // 3, axis=2))
        as_input: Callable[..., Floats] = (
            framing.hands_input if name == "hands" else framing.table_input
        )
        planes, answer = as_input(*views)[None], answer[None]
    return torch.from_numpy(planes).permute(0, 2, 3, 1).half().contiguous(), answer


def _batch(name: str, examples: list[Example], turns: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Scenes are turned on their sides, which costs far less than drawing more."""
    inputs = torch.cat([planes for planes, _ in examples])
    answers = np.concatenate([answer for _, answer in examples])
    if name != "reader":
        turned = heaps.quarter_turned if name == "hands" else quarter_turned
        inputs, answers = inputs.rot90(turns, (1, 2)).contiguous(), turned(answers, turns)
    return inputs.float().permute(0, 3, 1, 2), torch.from_numpy(answers)


def train(name: str, steps: int, folder: Path, checkpoint: Path) -> None:
    for needed in (folder, checkpoint.parent):
        needed.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    network = (
        Locator(*PLANES[name]) if name in PLANES else HandFinder() if name == "hands" else Reader()
    )
    network.to(memory_format=torch.channels_last)
    first_step = 0
    if checkpoint.exists():
        first_step, weights = torch.load(checkpoint)
        network.load_state_dict(weights)
    elif name in FROM_THE_TABLE:
        weights = torch.load(checkpoint.with_stem("table"))[1]
        planes_in, planes_out = PLANES[name]
        weights["fine.0.0.weight"] = weights["fine.0.0.weight"][:, :planes_in]
        for last in ("head.1.weight", "head.1.bias"):
            weights[last] = weights[last][:planes_out]
        network.load_state_dict(weights)
    halved = torch.cpu._is_avx512_bf16_supported()
    optimiser = Optimiser(network, torch.bfloat16 if halved else torch.float32)
    rng, dealer = Random(first_step), Dealer(first_step, mostly_pictures=name == "picture-table")
    deal = {
        "reader": dealer.crop,
        "locator": dealer.scene,
        "table": Play(dealer, rng).scene,
        "picture-table": Play(dealer, rng, strangers=0.9).scene,
        "hands": heaps.Heaps(dealer, rng).scene,
    }[name]
    pool = deque(
        (_prepared(name, *deal()) for _ in range(1000)), maxlen=8000 if name == "hands" else 16_000
    )
    peak_rate = PEAK_RATE / 3 if name == "picture-table" else PEAK_RATE
    recent: list[list[float]] = []
    started_s = time.monotonic()
    for step in range(first_step + 1, steps + 1):
        pool.extend(_prepared(name, *deal()) for _ in range(FRESH_A_STEP[name]))
        inputs, answers = _batch(name, rng.choices(pool, k=PICTURES_A_STEP[name]), step % 4)
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            found = network(inputs)
        losses = network.losses(found.float(), answers)
        network.zero_grad()
        torch.stack(losses).sum().backward()
        warmed = min(1, (step - first_step) / 100)
        optimiser.step(peak_rate * warmed * min(1, 0.005 + 1.1 * (1 - step / steps)))
        recent.append([loss.item() for loss in losses])
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, network.state_dict()), checkpoint)
            took_s = time.monotonic() - started_s
            print(
                f"{name} step {step}, {took_s:.0f} s, losses {np.mean(recent, axis=0).round(3)}",
                flush=True,
            )
            recent.clear()
    typical = [_batch(name, rng.choices(pool, k=50), turns % 4)[0] for turns in range(8)]
    shipped, in_floats = folder / f"{name}.onnx", checkpoint.with_suffix(".onnx")
    export(network, typical[0][:2], str(in_floats if name in IN_INTEGERS else shipped))
    if name in IN_INTEGERS:
        quantise(in_floats, shipped, (batch.contiguous().numpy() for batch in typical))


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
