"""The one progress bar, drawn on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOG_EVERY_SECONDS = 15
LOG_FROM = 0.02  # of the work; an estimate from less is mostly start-up


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar by some amount. In a log file the bar is an occasional line."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    drawn = console.is_terminal or console.is_jupyter
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    started = logged = time.monotonic()
    done = 0.0

    with Progress(*columns, console=console, transient=True, disable=not drawn, speed_estimate_period=120) as bar:
        task = bar.add_task(description, total=total)

        def advance(amount: float) -> None:
            nonlocal done, logged
            done += amount
            if drawn:
                bar.advance(task, amount)
            elif total and LOG_FROM <= done / total < 1 and (now := time.monotonic()) - logged > LOG_EVERY_SECONDS:
                logged = now
                left = (now - started) * (total - done) / done
                print(f"{description}: {done / total:.0%}, about {left:.0f} s left", file=sys.stderr, flush=True)

        yield advance
