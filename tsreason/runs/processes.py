"""This process's place among those that `accelerate launch` started, on one machine or many."""

import atexit
import os
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from tsreason.runs.plans import Job


class Processes:
    """A lone process is the usual case, and imports no torch."""

    def __init__(self) -> None:
        self._state: Any = None
        self.rank, self.count = 0, 1
        if int(os.environ.get("WORLD_SIZE", 1)) > 1 and "RANK" in os.environ:
            import torch
            from accelerate import PartialState

            # One process may finish hours before another, and must wait for it.
            self._state = PartialState(cpu=not torch.accelerator.is_available(), timeout=timedelta(days=30))
            self.rank, self.count = self._state.process_index, self._state.num_processes
            # A process that exits just after a gather can abort, unless the group's threads are ended first.
            atexit.register(self._state.destroy_process_group)

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def gather(self, value: Any) -> list[Any]:
        """Wait for every process, and return what each one passed."""
        if self._state is None:
            return [value]
        from accelerate.utils import gather_object

        return gather_object([value])

    def share(self, jobs: Sequence[Job]) -> list[Job]:
        """This process's jobs, one for each key. A family stays together, so each series is still read once."""
        first: dict[str, Job] = {}
        for job in jobs:
            first.setdefault(job.key, job)
        families: dict[str, int] = {}
        return [
            job
            for job in first.values()
            if families.setdefault(job.item.traits.family or job.item.series_ids[0], len(families)) % self.count
            == self.rank
        ]
