"""Finding the libraries that a model's code is offered.

This is done here, and not in the fork server, whose memory would keep the names of the files in every folder searched.
"""

import re
from importlib import metadata
from importlib.machinery import PathFinder

from tsreason.sandbox.launching import import_path

OFFERED = ("numpy", "scipy", "pandas", "statsmodels")


def origins() -> dict[str, str]:
    """The file of each top-level module that the fork server may import beside the standard library."""
    path = import_path()
    specs = [PathFinder.find_spec(name, path) for name in sorted({*_with_requirements(path), "pyseccomp"})]
    return {spec.name: spec.origin for spec in specs if spec and spec.origin}


def _with_requirements(path: list[str]) -> set[str]:
    """The module names of the offered libraries and of all that they require, without optional extras."""
    names: set[str] = set()
    waiting = list(OFFERED)
    while waiting:
        name = waiting.pop().lower().replace("-", "_")
        if name in names:
            continue
        names.add(name)
        for installed in metadata.distributions(name=name, path=path):
            required = [line for line in installed.requires or [] if not re.search(r"\bextra\s*==", line)]
            waiting += [re.split(r"[^\w.-]", line)[0] for line in required]
    return {name.removeprefix("python_") for name in names}  # python-dateutil's module is dateutil
