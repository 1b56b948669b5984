"""Train the networks together, and write them as ONNX. A stopped run carries on from its checkpoint."""

import argparse
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from models.training import shipping, views
from models.training.optimiser import Optimiser
from models.training.recipes import GPU_RECIPES, Examples, Recipe
from models.training.replayed import Replayed

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
RECIPES = {
    name: each if DEVICE == "cuda" else each.for_a_processor() for name, each in GPU_RECIPES.items()
}
STEPS = 24_000
PEAK_RATE = 3e-3
CHECKPOINT_STEPS = 500
KEPT_STEPS = 8000 if DEVICE == "cuda" else 3000
"""For how long a picture can be shown again. A GPU's take about 45 GB, and a processor's 5."""
HEAD_START_STEPS = 60
"""Drawn before the first step, so that it is not shown the same few pictures."""


class Drawing(IterableDataset):
    """For each step, fresh examples for each network. Every worker process draws its own."""

    def __init__(self, names: Sequence[str], first_step: int) -> None:
        self._names, self._first_step = names, first_step

    def __iter__(self) -> Iterator[dict[str, Examples]]:
        os.nice(10)  # The one process that feeds the GPU must not wait for a core.
        seed = 1000 * self._first_step + len(RECIPES) * get_worker_info().id
        drawers = {name: RECIPES[name].drawer(seed + n) for n, name in enumerate(self._names)}
        while True:
            fresh = {}
            for name, draw in drawers.items():
                drawn = [draw() for _ in range(RECIPES[name].drawn_a_step)]
                pictures, answers = zip(*drawn, strict=True)
                fresh[name] = (np.concatenate(pictures), np.concatenate(answers))
            yield fresh


class Learner:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.network = recipe.network().to(DEVICE, memory_format=torch.channels_last)
        self._halved = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
        self._optimiser = Optimiser(self.network, torch.bfloat16 if self._halved else torch.float32)
        self._kept: list[Tensor] = []
        self._drawn = 0
        self._losses: list[Tensor] = []
        self._step = Replayed(self._learn_from) if DEVICE == "cuda" else self._learn_from

    def keep(self, fresh: Sequence[Tensor]) -> None:
        """In place of the oldest, once there is no more room."""
        count = len(fresh[0])
        room = count * KEPT_STEPS
        if not self._kept:
            self._kept = [each.new_empty(room, *each.shape[1:], device=DEVICE) for each in fresh]
        for kept, new in zip(self._kept, fresh, strict=True):
            kept[self._drawn % room :][:count].copy_(new, non_blocking=True)
        self._drawn += count

    def _batch(self, count: int, step: int) -> tuple[Tensor, Tensor]:
        chosen = torch.randint(min(self._drawn, len(self._kept[0])), (count,), device=DEVICE)
        pictures, answers = (kept[chosen] for kept in self._kept)
        if self._recipe.any_way_round:
            pictures, answers = views.turned_over(pictures, answers, step)
        return views.as_planes(pictures), answers

    def learn(self, step: int, rate: float) -> None:
        self._optimiser.rate.fill_(rate)
        self._losses.append(self._step(*self._batch(self._recipe.shown_a_step, step)))

    def _learn_from(self, planes: Tensor, answers: Tensor) -> Tensor:
        with torch.autocast(DEVICE, torch.bfloat16, enabled=self._halved, cache_enabled=False):
            found = self.network(views.tinted(planes))
        losses = torch.stack(self.network.losses(found.float(), answers))
        self.network.zero_grad()
        losses.sum().backward()
        self._optimiser.step()
        return losses.detach()

    def recent_losses(self) -> str:
        losses, self._losses = torch.stack(self._losses).mean(0).tolist(), []
        return " ".join(f"{loss:.3f}" for loss in losses)

    def ship(self, path: Path) -> None:
        typical = [self._batch(50, step)[0].cpu().contiguous() for step in range(8)]
        shipping.export(self.network.cpu(), typical[0][:2], path)
        if self._recipe.in_integers:
            shipping.quantise(path, (batch.numpy() for batch in typical))
        shipping.feed_with_bytes(path)


def train(names: Sequence[str], steps: int, folder: Path, checkpoints: Path) -> None:
    checkpoint = checkpoints / f"{'+'.join(names)}.pt"
    for needed in (folder, checkpoints):
        needed.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    learners = {name: Learner(RECIPES[name]) for name in names}
    first_step = 0
    if checkpoint.exists():
        first_step, weights = torch.load(checkpoint, DEVICE)
        for name, learner in learners.items():
            learner.network.load_state_dict(weights[name])
    drawn = DataLoader(
        Drawing(names, first_step),
        batch_size=None,
        num_workers=max(1, (os.cpu_count() or 1) - 1),
        pin_memory=DEVICE == "cuda",
    )
    started_s = time.monotonic()
    for step, fresh in zip(range(first_step - HEAD_START_STEPS, steps + 1), drawn, strict=False):
        for name, learner in learners.items():
            learner.keep(fresh[name])
        if step <= first_step:
            continue
        warmed = min(1, (step - first_step) / 200)
        for learner in learners.values():
            learner.learn(step, PEAK_RATE * warmed * min(1, 0.005 + 1.1 * (1 - step / steps)))
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            weights = {name: learner.network.state_dict() for name, learner in learners.items()}
            torch.save((step, weights), checkpoint)
            losses = (f"{name} {learner.recent_losses()}" for name, learner in learners.items())
            print(
                f"Step {step}, {time.monotonic() - started_s:.0f} s", *losses, sep="; ", flush=True
            )
    for name, learner in learners.items():
        learner.ship(folder / f"{name}.onnx")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--into", type=Path, default=Path("models"))
    parser.add_argument("--checkpoints", type=Path, default=Path(".cache/training"))
    asked = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.backends.cudnn.benchmark = True
    train(asked.only, asked.steps, asked.into, asked.checkpoints)
