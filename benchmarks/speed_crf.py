"""Our CRF and pytorch-crf's, on the same batches."""

from itertools import product
from statistics import geometric_mean
from typing import Any

from benchmarks.measure import median_seconds

SHAPES = list(product((16, 128), (5, 20, 80)))  # the longest of 32 sequences, and the number of tags


def run(ours: bool, decode: bool) -> tuple[float, Any]:
    """The geometric mean of the times over all shapes, and each shape's paths, or its loss and gradient's size."""
    results = [_one_shape(ours, decode, length, tags) for length, tags in SHAPES]
    return geometric_mean(seconds for seconds, _ in results), [value for _, answer in results for value in answer]


def _one_shape(ours: bool, decode: bool, length: int, size: int) -> tuple[float, list[float]]:
    import torch
    import torchcrf

    from pause_bert import CRF

    torch.manual_seed(0)
    crf = (CRF if ours else torchcrf.CRF)(size, batch_first=True)
    torch.nn.init.normal_(crf.transitions)
    emissions, tags = (3 * torch.randn(32, length, size)).requires_grad_(), torch.randint(size, (32, length))
    mask = torch.arange(length) < torch.linspace(length / 2, length, 32)[torch.randperm(32), None]

    def train() -> list[float]:
        loss = -crf(emissions, tags, mask)
        gradients = torch.autograd.grad(loss, [emissions, *crf.parameters()])
        return [loss.item(), gradients[-1].norm().item()]

    @torch.no_grad()
    def paths() -> Any:
        return crf.decode(emissions, mask)

    return median_seconds(paths if decode else train, 0.5), [
        tag for path in paths() for tag in path
    ] if decode else train()
