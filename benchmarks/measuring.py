"""The time and memory of a command."""

import subprocess
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil


def measured(command, cwd=None):
    """Wall seconds, and the peak of resident memory in MB summed over the command and its workers."""
    with TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=cwd, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{log.read().decode()[-2000:]}")
    return seconds, peak / 2**20
