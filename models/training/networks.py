"""The two networks and what each is penalised for."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.scenes import IGNORE
from referee.core.cards import SUITS, Rank

RANKS = len(Rank)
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
    """For each 8 px cell: is an uncovered card centred here, exactly where, and how does it lie?"""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _layer(3, 16, 2), _layer(16, 24, 2), _layer(24, 48, 2), _Residual(48)
        )
        self.coarse = nn.Sequential(
            _layer(48, 72, 2),
            *(_Residual(72) for _ in range(3)),
            _layer(72, 48, size=1),
            nn.Upsample(scale_factor=2),
        )
        self.head = nn.Sequential(_layer(48, 48), nn.Conv2d(48, 7, 1))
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
        pose = functional.smooth_l1_loss(found[:, 1:], answer[:, 2:], reduction="none", beta=0.05)
        cards = near.sum() + 1
        return [
            4 * (surprise * focus * weight).sum() / cards,
            0.7 * (pose.sum(1) * near).sum() / cards,
        ]


class Reader(nn.Module):
    """For one end of a straightened card: rank, suit, "clean", and where its corners really are."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(3, 16, 2), _layer(16, 32, 2), _Residual(32),
            _layer(32, 64, 2), _Residual(64),
            _layer(64, 96, 2), _Residual(96),
            nn.Flatten(), nn.Linear(96 * 5 * 6, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU(),
            nn.Linear(160, CLEAN + 5),
        )  # fmt: skip

    def forward(self, halves: Tensor) -> Tensor:
        return self.layers(halves)

    @staticmethod
    def losses(found: Tensor, answer: Tensor) -> list[Tensor]:
        rank, suit, clean = answer[:, 0].long(), answer[:, 1].long(), answer[:, 2]
        told, framed = clean != IGNORE, rank != IGNORE
        nudge = functional.smooth_l1_loss(found[framed, CLEAN + 1 :], answer[framed, 3:], beta=0.1)
        rank, suit = (label.where(clean != 0, IGNORE) for label in (rank, suit))
        return [
            functional.cross_entropy(
                found[:, :RANKS], rank, ignore_index=IGNORE, label_smoothing=0.002
            ),
            0.6 * functional.cross_entropy(found[:, RANKS:CLEAN], suit, ignore_index=IGNORE),
            functional.binary_cross_entropy_with_logits(found[told, CLEAN], clean[told]),
            1.0 * nudge,
        ]


def export(network: nn.Module, example: Tensor, path: str) -> None:
    axes = (
        {0: "pictures", 2: "rows", 3: "columns"} if isinstance(network, Locator) else {0: "halves"}
    )
    torch.onnx.export(
        network.eval(), (example,), path, input_names=["pixels"], output_names=["found"],
        dynamic_axes={"pixels": axes}, opset_version=13, dynamo=False,
    )  # fmt: skip
    network.train()
