"""The training loop that every learned part shares."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from numpy.typing import NDArray

Batch = Sequence[NDArray[Any]]
Progress = Callable[[str, int, int], None]
"""Hears the stage's name, how much of it is done, and of how much."""

_WEIGHT_DECAY = 0.02
_WARM_UP_STEPS = 20


def seed_torch(seed: int) -> None:
    # One thread is as fast at this size, and makes a seed give the same weights whatever the cores.
    torch.set_num_threads(1)
    torch.manual_seed(seed)


def fit(
    network: torch.nn.Module,
    loss_of: Callable[..., torch.Tensor],
    next_batch: Callable[[], Batch],
    steps: int,
    on_step: Callable[[int], None],
    learning_rate: float = 5e-3,
) -> None:
    """`loss_of` is given each array of a batch as a tensor."""
    optimiser = torch.optim.AdamW(
        network.parameters(), learning_rate, weight_decay=_WEIGHT_DECAY, foreach=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2)
    )
    network.train()
    for step in range(steps):
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(*map(torch.from_numpy, next_batch())))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        on_step(step + 1)
    network.eval()
