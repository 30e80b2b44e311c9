import subprocess
import sys

import tsreason

# In a process of its own, since a registered kind stays for good.
PROGRAM = """
import tsreason
from tsreason.errors import InputError
from tsreason.io.store.reading import read_dataset
from tsreason.tasks.measures import Measure, register_measure

design = {"series": 136, "length": 1024, "tasks": ["qa"], "questions": 3}
tsreason.generate(out="before", **design | {"series": 4})
what = ("the standard deviation of the readings {0}", "the spread of the values {0}")
register_measure(Measure("deviation", "noise", what, lambda stretches, terms: stretches.std(-1), "amount"))
made = [tsreason.generate(out=f"after-{workers}", workers=workers, **design) for workers in (1, 2)]
assert made[0].fingerprint == made[1].fingerprint
assert "deviation" in {item.kind for item in read_dataset(made[1].path).items}
try:
    tsreason.generate(out="before", **design | {"series": 4})
except InputError as error:
    print(error)
"""


def test_a_measure_that_is_registered_late_is_asked_in_every_worker_and_makes_another_dataset(tmp_path):
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "other settings (added_kinds)" in done.stdout
    report = tsreason.evaluate("solver", tmp_path / "after-1", tmp_path / "run", conditions=["series"])
    assert set(report.answers.query("kind == 'deviation'").status) == {"failed"}
