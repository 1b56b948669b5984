"""Further views of a batch of scenes: turned over, tinted and grainy. They cost far less than drawing."""

from functools import cache

import torch
from torch import Tensor

from models.training import heaps
from models.training.scenes import ARM_WAY, ARMS, FACES, LOCATOR_PLANES
from referee.vision.framing import INPUT_LEVELS, INPUT_ZERO, LOCATOR_STRIDE_PX

OFFSET, ACROSS, ALONG = slice(2, 4), slice(4, 6), slice(6, 8)
"""In an answer about cards."""
STATIC_VALUES = 8_000_000
"""More than there are in any batch."""


def _vectors_in(answers: Tensor) -> list[slice]:
    if answers.shape[1] == heaps.PLANES:
        return [heaps.WAY, heaps.TO_THE_TIP]
    return [OFFSET] if answers.shape[1] == LOCATOR_PLANES else [OFFSET, ARM_WAY]


def _quarters_in(answers: Tensor) -> list[Tensor]:
    """Each as rows and columns of a cell."""
    planes = (ARMS, FACES) if answers.shape[1] > LOCATOR_PLANES else ()
    return [answers[:, shares].unflatten(1, (2, 2)) for shares in planes]


def _mirrored(answers: Tensor) -> Tensor:
    """Left for right."""
    answers = answers.flip(3)
    for vector in _vectors_in(answers):
        answers[:, vector.start].neg_()
    for quarters in _quarters_in(answers):
        quarters.copy_(quarters.flip(2))
    if answers.shape[1] != heaps.PLANES:
        answers[:, OFFSET.start].add_(1 - 1 / LOCATOR_STRIDE_PX)
        answers[:, ACROSS.start + 1 : ALONG.stop : 2].neg_()  # The sines of doubled angles.
    return answers


def _transposed(answers: Tensor) -> Tensor:
    """Rows for columns."""
    answers = answers.transpose(2, 3).contiguous()
    for vector in _vectors_in(answers):
        answers[:, vector] = answers[:, vector].flip(1)
    for quarters in _quarters_in(answers):
        quarters.copy_(quarters.transpose(1, 2).clone())
    if answers.shape[1] != heaps.PLANES:
        answers[:, ACROSS.start : ALONG.stop : 2].neg_()  # Their cosines.
    return answers


def _upside_down(answers: Tensor) -> Tensor:
    return _transposed(_mirrored(_transposed(answers)))


def turned_over(pictures: Tensor, answers: Tensor, way: int) -> tuple[Tensor, Tensor]:
    """The three lowest bits of ``way`` choose among a square's eight symmetries."""
    places = torch.arange(pictures.shape[1] * pictures.shape[2]).view(pictures.shape[1:3])
    if way & 1:
        places, answers = places.flip(1), _mirrored(answers)
    if way & 2:
        places, answers = places.flip(0), _upside_down(answers)
    if way & 4:
        places, answers = places.T, _transposed(answers)
    # NumPy moves each pixel's bytes together, in a tenth of torch's time.
    moved = pictures.flatten(1, 2).numpy().take(places.numpy(), axis=1)
    return torch.from_numpy(moved), answers


@cache
def _static() -> Tensor:
    """Fresh random numbers for every pixel would cost a third of a step."""
    return torch.randn(STATIC_VALUES)


def as_planes(pictures: Tensor, *, tinted: bool = False) -> Tensor:
    """From bytes, to what a network's first layer takes."""
    count = len(pictures)
    rows = pictures.flatten(2).float().sub_(INPUT_ZERO).div_(INPUT_LEVELS)
    if tinted:
        gains = 1 + 0.06 * torch.randn(count, 1, 1) + 0.04 * torch.randn(count, 1, 3)
        grain = _static()[torch.randint(STATIC_VALUES - rows.numel(), ()) :][: rows.numel()]
        rows.mul_(gains.repeat(1, 1, rows.shape[2] // 3))
        rows.addcmul_(grain.view(rows.shape), 0.08 * torch.rand(count, 1, 1) ** 2)
    return rows.view(pictures.shape).permute(0, 3, 1, 2)
