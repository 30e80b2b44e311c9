"""The Muon optimiser (Jordan et al., 2024), with steps sized like AdamW's so that both share one learning rate.

PyTorch's own always works in bf16, which is many times slower on a processor that has to emulate it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
ITERATIONS = 5


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 1e-3, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                update = _orthogonalised(matrix.grad.lerp(momentum, MOMENTUM).to(self.dtype))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-group["lr"] * (0.2 * max(matrix.shape) ** 0.5))


def _orthogonalised(update: Tensor) -> Tensor:
    """The same directions, with every singular value brought near 1."""
    if update.shape[0] > update.shape[1]:
        return _orthogonalised(update.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    update = update / update.norm().clamp_min(1e-7)
    for _ in range(ITERATIONS):
        gram = update @ update.T
        update = torch.addmm(update, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), update, beta=linear)
    return update
