"""Further views of a batch of scenes: turned over, tinted and grainy. They cost far less than drawing."""

import torch
from torch import Tensor

from models.training import heaps
from models.training.scenes import ARM_WAY, ARMS, FACES, LOCATOR_PLANES
from referee.vision.framing import INPUT_LEVELS, INPUT_ZERO, LOCATOR_STRIDE_PX

OFFSET, ACROSS, ALONG = slice(2, 4), slice(4, 6), slice(6, 8)
"""In an answer about cards."""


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


def turned_over(pictures: Tensor, answers: Tensor, times: int) -> tuple[Tensor, Tensor]:
    """About a side and a diagonal by turns, which gives a square's eight symmetries."""
    for time in range(times % 8):
        if time % 2:
            pictures, answers = pictures.transpose(1, 2), _transposed(answers)
        else:
            pictures, answers = pictures.flip(2), _mirrored(answers)
    return pictures, answers


def as_planes(pictures: Tensor) -> Tensor:
    """From bytes, to what a network's first layer takes."""
    return ((pictures.contiguous().float() - INPUT_ZERO) / INPUT_LEVELS).permute(0, 3, 1, 2)


def tinted(planes: Tensor) -> Tensor:
    count, colours = len(planes), planes.shape[1] // 3
    gains = 1 + 0.06 * planes.new_empty(count, 1, 1, 1).normal_()
    gains = gains + 0.04 * planes.new_empty(count, 3, 1, 1).normal_()
    grain = 0.08 * planes.new_empty(count, 1, 1, 1).uniform_() ** 2
    return planes * gains.repeat(1, colours, 1, 1) + grain * torch.randn_like(planes)
