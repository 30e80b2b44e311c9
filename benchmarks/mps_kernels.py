"""Find, on any machine, the operations that Apple silicon could not run. PyTorch ships its own table of kernels."""

from functools import cache
from importlib.resources import files

import torch
import yaml
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

CPU_ONLY = ("mkldnn_rnn_layer", "mkldnn_rnn_layer_backward")  # an LSTM chooses these itself, and others on MPS


@cache
def _operations():
    text = (files("torchgen") / "packaged/ATen/native/native_functions.yaml").read_text(encoding="utf-8")
    return {entry["func"].partition("(")[0]: entry for entry in yaml.load(text, yaml.CSafeLoader)}


def has_kernel(name):
    entry = _operations()[name]
    devices = " ".join(entry.get("dispatch", {}))
    if "MPS" in devices:
        return True
    if "structured_delegate" in entry:
        return has_kernel(entry["structured_delegate"])
    # A function that makes a new tensor, such as `logspace`, only allocates it and leaves the work to its `out` form.
    if "Device? device" in entry["func"] and f"{name}.out" in _operations() and not has_kernel(f"{name}.out"):
        return False
    return not devices or "Composite" in devices


class Unsupported(TorchDispatchMode):
    """Collects in `found` each operation, forward or backward, that has no MPS kernel or that meets float64."""

    def __init__(self):
        super().__init__()
        self.found, self.count = set(), 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        name = operation.name().removeprefix("aten::")
        if operation.namespace == "aten" and name not in CPU_ONLY:
            self.count += 1
            if not has_kernel(name):
                self.found.add(name)
            if any(getattr(value, "dtype", None) == torch.float64 for value in tree_leaves((args, result))):
                self.found.add(f"{name} in float64")
        return result
