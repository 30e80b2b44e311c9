"""Starting a program of `inside/` in a fresh Python that inherits neither our memory nor our environment."""

import subprocess
import sys
from pathlib import Path
from typing import IO

from tsreason.errors import RunError

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "TZ": "UTC",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


def refusal(why: str) -> RunError:
    return RunError(f"Model-written code runs only in isolation, which takes Linux with libseccomp. Here: {why}.")


def require_linux() -> None:
    if sys.platform != "linux":
        raise refusal(f"the system is {sys.platform}")


def import_path() -> list[str]:
    """Where the program finds the libraries that we would."""
    return [entry for entry in sys.path if Path(entry).is_absolute()]


def launch(program: str, stdin: int, stdout: int | IO[bytes], stderr: int | IO[bytes]) -> subprocess.Popen[bytes]:
    require_linux()
    return subprocess.Popen(
        [sys.executable, "-S", "-B", "-u", "-m", f"inside.{program}"],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env=_ENVIRONMENT,
        cwd=Path(__file__).parent,
        start_new_session=True,
    )
