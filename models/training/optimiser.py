"""Muon for the hidden layers and AdamW for the rest, which needs far fewer steps than AdamW alone."""

import torch
from torch import nn


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        weights = [weight for weight in network.parameters() if weight.ndim > 1]
        self._hidden = weights[1:-1]
        # torch's Muon takes matrices only and always works in bfloat16, which many CPUs emulate.
        self._momenta = [weight.new_zeros(weight.shape).flatten(1) for weight in self._hidden]
        hidden = {id(weight) for weight in self._hidden}
        rest = [weight for weight in network.parameters() if id(weight) not in hidden]
        self._adam = torch.optim.AdamW(rest, weight_decay=0.01, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weight, momentum in zip(self._hidden, self._momenta, strict=True):
            slope = weight.grad.flatten(1)
            torch.add(slope, momentum, alpha=0.95, out=momentum)
            way = _orthogonalised(slope.add(momentum, alpha=0.95)).view(weight.shape)
            weight.mul_(1 - 0.05 * rate).sub_(way, alpha=rate * 0.2 * max(slope.shape) ** 0.5)


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz iteration, with the coefficients published for Muon.

    The matrices are wide, so the rounds are worked on the small square one and applied once.
    """
    gram = matrix @ matrix.T
    norm = gram.trace().sqrt() + 1e-7
    gram, identity = gram / norm**2, torch.eye(len(gram))
    rounds = identity / norm
    for _ in range(4):
        this_round = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
        gram, rounds = this_round @ gram @ this_round, this_round @ rounds
    return rounds @ matrix
