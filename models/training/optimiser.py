"""Muon for the hidden layers and AdamW for the rest, which needs far fewer steps than AdamW alone."""

import torch
from torch import nn


class Optimiser:
    def __init__(self, network: nn.Module, precision: torch.dtype) -> None:
        self._precision = precision
        weights = [weight for weight in network.parameters() if weight.ndim > 1]
        self._hidden = weights[1:-1]
        # torch's Muon takes matrices only and always works in bfloat16, which many CPUs emulate.
        self._momenta = [weight.new_zeros(weight.shape).flatten(1) for weight in self._hidden]
        hidden = {id(weight) for weight in self._hidden}
        rest = [weight for weight in network.parameters() if id(weight) not in hidden]
        self.rate = rest[0].new_zeros(())
        """A tensor, so that a recorded step sees it change."""
        self._adam = torch.optim.AdamW(
            rest, self.rate, weight_decay=0.01, capturable=self.rate.is_cuda
        )

    @torch.no_grad()
    def step(self) -> None:
        self._adam.step()
        for weight, momentum in zip(self._hidden, self._momenta, strict=True):
            slope = weight.grad.flatten(1)
            momentum.mul_(0.95).add_(slope)
            way = _orthogonalised((slope + 0.95 * momentum).to(self._precision)).float()
            update = way * 0.2 * max(slope.shape) ** 0.5
            weight.mul_(1 - 0.05 * self.rate).sub_(self.rate * update.view(weight.shape))


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz iteration, with the coefficients published for Muon."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix
