"""`tsreason report`: score stored answers, with no model."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from tsreason.analysis.boards import boards_of, name_apart
from tsreason.analysis.human import add_person
from tsreason.analysis.results import analyse
from tsreason.errors import InputError
from tsreason.progress import progress
from tsreason.records import Run
from tsreason.reporting.result import Report
from tsreason.runs import people
from tsreason.runs.folder import load_run

Source = str | PathLike[str] | Run

JOINT_FOLDER = Path("report")


def report(runs: Source | Sequence[Source], out: str | PathLike[str] | None = None) -> Report:
    """Score run folders, and any files of answers saved from a quiz, and write the report into the folder `out`.

    Without `out`, one run's report goes into its own folder, and that of several runs into `report`. A run
    keeps the quiz answers that it is reported with.
    """
    given = [runs] if isinstance(runs, str | PathLike | Run) else list(runs)
    paths = list(dict.fromkeys(Path(source) for source in given if not isinstance(source, Run)))
    saved, folders = [path for path in paths if path.is_file()], [path for path in paths if not path.is_file()]
    if out is not None and Path(out).is_file():
        raise InputError(f"{out} is a file. A report needs a folder.")
    loaded = [source for source in given if isinstance(source, Run)]
    if not loaded and not folders:
        raise InputError("Give at least one run folder." + (f" {saved[0]} is a file." if saved else ""))
    if out is None and not loaded:
        out = folders[0] if len(folders) == 1 else JOINT_FOLDER

    with progress("Reporting", len(folders) + 3) as advance:
        stored = {}
        for folder in folders:
            stored[folder] = load_run(folder)
            advance(1)
        loaded += stored.values()
        boards = boards_of(loaded)
        for path, name in (one for folder in folders for one in people.kept(folder)):
            add_person(boards, path, name)
        fitting = {path: add_person(boards, path, path.name) for path in saved}
        for path, fingerprints in fitting.items():
            for folder in (folder for folder, run in stored.items() if run.data.fingerprint in fingerprints):
                people.keep(folder, path)
        name_apart(boards)
        advance(1)
        title = ", ".join(dict.fromkeys(run.name for run in loaded))
        result = Report(title, [analyse(board) for board in boards])
        advance(1)
        return result if out is None else result.write(Path(out))
