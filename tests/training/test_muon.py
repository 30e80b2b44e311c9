import pytest
import torch

from tsreason.training.muon import Muon


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.bfloat16, 1e-5), (torch.float32, 3e-4)])
@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_steps_equal_those_of_pytorchs_muon(shape, dtype, tolerance):
    torch.manual_seed(0)
    ours, theirs = torch.ones(shape), torch.ones(shape)
    optimizers = Muon([ours], 0.1, dtype), torch.optim.Muon([theirs], weight_decay=0.1, adjust_lr_fn="match_rms_adamw")
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs, atol=tolerance, rtol=0)
