"""Trains one network on one core, drawing its scenes as it goes."""

import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from models.training import shipping, views
from models.training.optimiser import Optimiser
from models.training.recipes import RECIPES, TABLE, Recipe

PEAK_RATE = 3e-3
WARMING_STEPS = 150
CHECKPOINT_STEPS = 500
KEPT_STEPS = 3000
"""For how long a picture can be shown again. A network's pictures take about 2 GB."""
HEAD_START_STEPS = 150
"""Drawn before the first step, so that it is not shown the same few pictures."""


class Pictures:
    """The latest that were drawn, with their answers."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self._recipe, self._draw = recipe, recipe.drawer(seed)
        self._kept: list[Tensor] = []
        self._drawn = 0
        for _ in range(HEAD_START_STEPS):
            self.draw_more()

    def draw_more(self) -> None:
        """In place of the oldest, once there is no more room."""
        drawn = [self._draw() for _ in range(self._recipe.drawn_a_step)]
        fresh = [torch.from_numpy(np.concatenate(part)) for part in zip(*drawn, strict=True)]
        count = len(fresh[0])
        room = count * KEPT_STEPS
        if not self._kept:
            self._kept = [each.new_empty(room, *each.shape[1:]) for each in fresh]
        for kept, new in zip(self._kept, fresh, strict=True):
            kept[self._drawn % room :][:count] = new
        self._drawn += count

    def batch(self, count: int, step: int) -> tuple[Tensor, Tensor]:
        chosen = torch.randint(min(self._drawn, len(self._kept[0])), (count,))
        pictures, answers = (kept.index_select(0, chosen) for kept in self._kept)
        if self._recipe.any_way_round:
            pictures, answers = views.turned_over(pictures, answers, step)
        return pictures, answers


def _start_from(table: Path, share: float, network: nn.Module) -> None:
    """With the table's weights, but for the last layer and the planes that the table is not shown."""
    steps, weights = torch.load(table) if table.exists() else (0, {})
    if steps < round(share * RECIPES[TABLE].steps):
        raise SystemExit(f"{table} is missing or unfinished. Train it first: --only {TABLE}")
    for name, learnt in weights.items():
        own = network.state_dict()[name]
        if own.shape == learnt.shape:
            own.copy_(learnt)
        elif own.shape[0] == learnt.shape[0]:
            planes = min(own.shape[1], learnt.shape[1])
            own[:, :planes] = learnt[:, :planes]


def _ship(network: nn.Module, recipe: Recipe, pictures: Pictures, path: Path) -> None:
    typical = [views.as_planes(pictures.batch(50, step)[0]).contiguous() for step in range(8)]
    shipping.export(network, typical[0][:2], path)
    if recipe.in_integers:
        shipping.quantise(path, (batch.numpy() for batch in typical))
    shipping.feed_with_bytes(path)


def train(name: str, share: float, folder: Path, checkpoints: Path) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    recipe, checkpoint = RECIPES[name], checkpoints / f"{name}.pt"
    network = recipe.network().to(memory_format=torch.channels_last)
    first_step, steps = 0, round(share * recipe.steps)
    if checkpoint.exists():
        first_step, weights = torch.load(checkpoint)
        network.load_state_dict(weights)
    elif recipe.starts_from_the_table:
        _start_from(checkpoint.with_stem(TABLE), share, network)
    pictures = Pictures(recipe, seed=first_step * len(RECIPES) + list(RECIPES).index(name))
    optimiser, compiled = Optimiser(network), torch.compile(network)
    halved = torch.cpu._is_avx512_bf16_supported()
    recent: list[Tensor] = []
    started_s = time.monotonic()
    for step in range(first_step + 1, steps + 1):
        pictures.draw_more()
        shown, answers = pictures.batch(recipe.shown_a_step, step)
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            found = compiled(views.as_planes(shown, tinted=True))
        losses = torch.stack(network.losses(found.float(), answers))
        network.zero_grad()
        losses.sum().backward()
        warmed = min(1, (step - first_step) / WARMING_STEPS)
        optimiser.step(PEAK_RATE * warmed * min(1, 0.005 + 1.1 * (1 - step / steps)))
        recent.append(losses.detach())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, network.state_dict()), checkpoint)
            means = (f"{loss:.3f}" for loss in torch.stack(recent).mean(0).tolist())
            took_s = time.monotonic() - started_s
            print(f"{name}: step {step} of {steps}, {took_s:.0f} s, losses", *means, flush=True)
            recent.clear()
    _ship(network, recipe, pictures, folder / f"{name}.onnx")
