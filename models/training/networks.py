"""The networks, and what each is penalised for."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training import heaps
from models.training.scenes import ARM_WAY, ARMS, FACES, IGNORE, LOCATOR_PLANES, SQUARE
from referee.core.cards import SUITS, Rank
from referee.vision.framing import ARM_WAYS

RANKS = len(Rank) + 1
"""The last stands for any card of another pack."""
CLEAN = RANKS + len(SUITS)


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = _layer(channels, channels)

    def forward(self, planes: Tensor) -> Tensor:
        return planes + self.layer(planes)


class Locator(nn.Module):
    """For each 8 px cell: is an uncovered card centred here, exactly where, and how does it lie?

    The table's network is the same, but is also shown what has changed. It gives more planes: arms and
    faces for each quarter of the cell, and which way an arm leads.
    """

    def __init__(self, planes_in: int, planes_out: int) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _layer(planes_in, 16, 2), _layer(16, 24, 2), _layer(24, 48, 2), _Residual(48)
        )
        self.coarse = nn.Sequential(
            _layer(48, 72, 2),
            *(_Residual(72) for _ in range(3)),
            _layer(72, 48, size=1),
            nn.Upsample(scale_factor=2),
        )
        self.head = nn.Sequential(_layer(48, 48), nn.Conv2d(48, planes_out, 1))
        nn.init.constant_(self.head[1].bias[:1], -3.5)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        return self.head(fine + self.coarse(fine))

    @staticmethod
    def losses(found: Tensor, answer: Tensor) -> list[Tensor]:
        heat, weight = answer[:, 0], answer[:, 1]
        near = heat * (heat > 0.25)
        surprise = functional.binary_cross_entropy_with_logits(found[:, 0], heat, reduction="none")
        focus = (found[:, 0].sigmoid() - heat) ** 2
        pose, across_for_along = (
            functional.smooth_l1_loss(found[:, 1:7], planes, reduction="none", beta=0.05).sum(1)
            for planes in (
                answer[:, 2:8],
                torch.cat([answer[:, 2:4], answer[:, 4:8].roll(2, 1)], 1),
            )
        )
        pose = torch.where(answer[:, SQUARE] > 0, torch.minimum(pose, across_for_along), pose)
        cards = near.sum() + 1
        losses = [4 * (surprise * focus * weight).sum() / cards, 0.7 * (pose * near).sum() / cards]
        if answer.shape[1] == LOCATOR_PLANES:
            return losses
        on_arm = answer[:, ARMS].mean(1)
        way = functional.smooth_l1_loss(
            found[:, 15:], answer[:, ARM_WAY], reduction="none", beta=0.1
        )
        return [
            *losses,
            2 * functional.binary_cross_entropy_with_logits(found[:, 7:11], answer[:, ARMS]),
            2 * functional.binary_cross_entropy_with_logits(found[:, 11:15], answer[:, FACES]),
            0.3 * (way.sum(1) * on_arm).sum() / (on_arm.sum() + 1),
        ]


class HandFinder(Locator):
    """For each 8 px cell: is it an arm, which way does that lead, where are its fingertips, and how far
    has it moved? The way is a choice among many, so that a cell which may be either of two hands says so.
    """

    def __init__(self) -> None:
        super().__init__(9, 4 + ARM_WAYS)
        nn.init.zeros_(self.head[1].bias)

    @staticmethod
    def losses(found: Tensor, answer: Tensor) -> list[Tensor]:
        on_an_arm = answer[:, heaps.ON_AN_ARM]
        weight = on_an_arm * (on_an_arm > 0.3)
        weight = weight / (weight.sum() + 1)
        across, down = answer[:, heaps.WAY].unbind(1)
        step = torch.atan2(down, across)[:, None] * ARM_WAYS / (2 * torch.pi)
        steps = torch.arange(ARM_WAYS, device=step.device)[:, None, None]
        apart = (step - steps + ARM_WAYS / 2) % ARM_WAYS
        ways = (1 - (apart - ARM_WAYS / 2).abs()).clamp(min=0)
        way = -(ways * found[:, 4:].log_softmax(1)).sum(1)
        tip, moved = (
            functional.smooth_l1_loss(guess, truth, reduction="none", beta=0.1)
            for guess, truth in (
                (found[:, 1:3], answer[:, heaps.TO_THE_TIP]),
                (found[:, 3], answer[:, heaps.MOVED]),
            )
        )
        # The hand itself matters more than the forearm, which is larger and easier.
        near_the_tip = 1 + 1.5 * (answer[:, heaps.TO_THE_TIP].norm(dim=1) < 1.5)
        return [
            2 * functional.binary_cross_entropy_with_logits(found[:, 0], on_an_arm),
            0.5 * (way * weight * near_the_tip).sum(),
            (tip.sum(1) * weight).sum(),
            0.8 * (moved * weight).sum(),
        ]


class Reader(nn.Module):
    """For one end of a straightened card: rank, suit, "clean", "hidden", and its true corners."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(3, 16, 2), _layer(16, 32, 2), _Residual(32),
            _layer(32, 64, 2), _Residual(64),
            _layer(64, 96, 2), _Residual(96),
            nn.Flatten(), nn.Linear(96 * 5 * 6, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU(),
            nn.Linear(160, CLEAN + 6),
        )  # fmt: skip

    def forward(self, halves: Tensor) -> Tensor:
        return self.layers(halves)

    @staticmethod
    def losses(found: Tensor, answer: Tensor) -> list[Tensor]:
        rank, suit, clean = answer[:, 0].long(), answer[:, 1].long(), answer[:, 2]
        hidden = answer[:, 3]
        told, framed = clean != IGNORE, (rank != IGNORE) & (hidden < 0.8)
        nudge = functional.smooth_l1_loss(
            found[:, CLEAN + 2 :], answer[:, 4:], reduction="none", beta=0.1
        )
        unclean = functional.binary_cross_entropy_with_logits(
            found[:, CLEAN], clean, reduction="none"
        )
        rank, suit = (label.masked_fill(clean == 0, IGNORE) for label in (rank, suit))
        return [
            functional.cross_entropy(
                found[:, :RANKS], rank, ignore_index=IGNORE, label_smoothing=0.002
            ),
            0.6 * functional.cross_entropy(found[:, RANKS:CLEAN], suit, ignore_index=IGNORE),
            (unclean * told).sum() / told.sum(),
            0.3 * functional.binary_cross_entropy_with_logits(found[:, CLEAN + 1], hidden),
            0.8 * (nudge.mean(1) * framed).sum() / framed.sum(),
        ]
