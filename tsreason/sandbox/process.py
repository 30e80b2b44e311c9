"""Running a model's code in a process that the kernel keeps from files, the network and other processes."""

import json
import signal
import subprocess
from collections.abc import Sequence
from tempfile import TemporaryFile

import numpy as np

from tsreason.records import Floats
from tsreason.sandbox.launching import import_path, launch, refusal
from tsreason.synth.catalogue import MAX_LENGTH

SECONDS = 10  # of processor time; waiting is ended at three times that
MEMORY = 2**30
OUTPUT = 2**22


class Rejected(Exception):
    """A model's work is unusable. `reason` is one of a few phrases, by which rejections are counted."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason


def run_isolated(code: str, seeds: Sequence[int], seconds: int = SECONDS) -> list[Floats]:
    """What the code's `generate(rng)` returns for each seed, cut just past the longest length allowed."""
    limits = {"seconds": seconds, "wall": 3 * seconds, "memory": MEMORY, "output": OUTPUT, "length": MAX_LENGTH}
    request = json.dumps({"code": code, "seeds": list(seeds), "limits": limits, "path": import_path()})
    with TemporaryFile() as output:  # a file, so that the limit on its size holds
        with launch("child", stdin=subprocess.PIPE, stdout=output, stderr=subprocess.DEVNULL) as process:
            try:
                process.communicate(request.encode())
            finally:
                process.kill()
        output.seek(0)
        first, rest = output.readline().decode(errors="replace").strip(), output.read()
    if first != "locked":
        raise refusal(first or f"the sandbox did not start (exit code {process.returncode})")
    if -process.returncode in (signal.SIGXCPU, signal.SIGKILL, signal.SIGALRM):
        raise Rejected("too slow")
    try:  # the code could have written anything
        result = json.loads(rest)
        if "series" not in result:
            raise Rejected(
                "out of memory" if result["reason"] == "out of memory" else "error", result.get("detail", "")
            )
        return [np.array(values, dtype=np.float64).ravel() for _, values in zip(seeds, result["series"], strict=True)]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Rejected("error", "the code crashed or wrote to the output") from error


def require_isolation() -> None:
    """Fail now, before a model is paid for code that could not be run."""
    run_isolated("", [])
