"""Spares a GPU the starting of each of a step's many small kernels. It has not been run on one."""

from collections.abc import Callable

import torch
from torch import Tensor

WARM_UP_CALLS = 5
"""Whatever a step sets up when it first runs must be there before it is recorded."""


class Replayed:
    """A step that is recorded once as a CUDA graph, and from then on replayed with new inputs."""

    def __init__(self, step: Callable[..., Tensor]) -> None:
        self._step = step
        self._calls = 0
        self._graph = torch.cuda.CUDAGraph()
        self._stream = torch.cuda.Stream()

    def __call__(self, *inputs: Tensor) -> Tensor:
        self._calls += 1
        if self._calls <= WARM_UP_CALLS:
            return self._warm_up(inputs)
        if self._calls == WARM_UP_CALLS + 1:
            self._inputs = [each.clone() for each in inputs]
            # The loader's thread pins memory meanwhile, which the default mode forbids.
            with torch.cuda.graph(
                self._graph, stream=self._stream, capture_error_mode="thread_local"
            ):
                self._result = self._step(*self._inputs)
        for recorded, fresh in zip(self._inputs, inputs, strict=True):
            recorded.copy_(fresh)
        self._graph.replay()
        return self._result.clone()

    def _warm_up(self, inputs: tuple[Tensor, ...]) -> Tensor:
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream):
            result = self._step(*inputs)
        torch.cuda.synchronize()
        return result
