"""Each test aims the code at a file, variable or listener that the test made itself."""

import socket
import sys

import pytest

from tsreason.errors import RunError
from tsreason.sandbox.process import Rejected, require_isolation, run_isolated

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def run(*lines, seconds=10):
    body = "".join(f"    {line}\n" for line in lines)
    return run_isolated(f"import ctypes, os\nlibc = ctypes.CDLL(None)\ndef generate(rng):\n{body}", [1], seconds)[
        0
    ].tolist()


def test_ordinary_numpy_runs_seeded_and_may_print():
    code = """
import math, random
import numpy as np
from datetime import datetime

def generate(rng):
    print("working")
    x = np.linalg.solve(np.eye(40) * 2, rng.normal(size=40)) + np.random.rand() + random.random()
    return np.fft.irfft(np.fft.rfft(x)) + np.median(x) + np.percentile(x, 10) + np.unique(x)[0] + math.pi
"""
    one, other, again = run_isolated(code, [1, 2, 1])
    assert len(one) == 40 and one.tolist() == again.tolist() != other.tolist()


def test_it_cannot_loop_forever():
    with pytest.raises(Rejected, match="too slow"):
        run("while True: pass", seconds=1)


def test_it_cannot_wait_forever():
    with pytest.raises(Rejected, match="too slow"):
        run("import _thread", "lock = _thread.allocate_lock()", "lock.acquire()", "lock.acquire()", seconds=1)


def test_it_cannot_exhaust_memory():
    with pytest.raises(Rejected, match="out of memory"):
        run("return [np.ones(2**26) for _ in range(4)]")


def test_it_cannot_flood_the_output():
    with pytest.raises(Rejected):
        run("for _ in range(100): os.write(1, bytes(2**20))", "return [1]")


def test_it_cannot_read_write_or_remove_a_file(tmp_path):
    secret, new = tmp_path / "secret", tmp_path / "new"
    secret.write_text("1")
    for line in (
        f"open({str(secret)!r})",
        f"open({str(new)!r}, 'w')",
        f"os.remove({str(secret)!r})",
        f"os.stat({str(secret)!r})",
    ):
        with pytest.raises(Rejected, match="PermissionError"):
            run(line, "return [1]")
    assert run(f"return [libc.open({bytes(secret)!r}, 0)]") == [-1]  # it is the kernel that refuses, not Python
    assert secret.read_text() == "1" and not new.exists()


def test_it_sees_no_environment_variable(monkeypatch):
    monkeypatch.setenv("TSREASON_TEST_SECRET", "1")
    assert run("return ['TSREASON_TEST_SECRET' in os.environ, 'PYTHONHASHSEED' in os.environ]") == [0, 1]


def test_it_cannot_reach_a_listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = b"\x02\x00" + listener.getsockname()[1].to_bytes(2) + bytes([127, 0, 0, 1]) + bytes(8)
        assert run("fd = libc.socket(2, 1, 0)", f"return [fd, libc.connect(fd, {address!r}, 16)]") == [-1, -1]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_it_cannot_start_a_process():
    with pytest.raises(Rejected, match="PermissionError"):
        run("os.fork()", "return [1]")


def test_without_isolation_nothing_is_run(monkeypatch, tmp_path):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(RunError, match=r"only in isolation.*Unable to find libseccomp"):
        run(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists()
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(RunError, match="the system is darwin"):
        require_isolation()
