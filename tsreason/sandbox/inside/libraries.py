"""Which modules the interpreter can import, where their files are, and which of them are loaded ahead of time."""

import os
import pkgutil
import re
import sys
import zoneinfo
from contextlib import suppress
from importlib import import_module, metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

OFFERED = ("numpy", "scipy", "pandas", "statsmodels")
_PRELOADED = (
    *("numpy.fft", "numpy.ma", "numpy.polynomial", "numpy.random", "numpy.rec", "pandas"),
    *("scipy.cluster", "scipy.fft", "scipy.fftpack", "scipy.integrate", "scipy.interpolate", "scipy.linalg"),
    *("scipy.ndimage", "scipy.optimize", "scipy.signal", "scipy.sparse", "scipy.spatial", "scipy.stats"),
    *("statsmodels.api", "statsmodels.formula.api", "statsmodels.tsa.api", "statistics"),
)
# These link to the system's shared libraries, which are out of reach later. A Python may be built without them.
_LINKED = ("bz2", "decimal", "hashlib", "lzma", "pyexpat", "sqlite3", "ssl", "uuid", "zlib")
_NOT_STANDARD = ("sitecustomize", "test")


class Libraries:
    """Finds the standard library, the offered libraries and what they require, and nothing else.

    It stands in for `sys.path`, whose folders must stay closed: they hold other packages, perhaps tsreason itself.
    """

    def __init__(self, standard_path: list[str], path: list[str]) -> None:
        standard = [module.name for module in pkgutil.iter_modules(standard_path) if module.name not in _NOT_STANDARD]
        found = [PathFinder.find_spec(name, path) for name in _with_requirements(path)]
        found += [PathFinder.find_spec(name, standard_path) for name in standard]
        self._specs = {spec.name: spec for spec in found if spec and spec.origin}
        self._compiled = [Path(folder, "__pycache__") for folder in standard_path]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)

    def load(self) -> None:
        """Make these the only modules that can be imported, and import those that take long."""
        sys.path.clear()
        sys.meta_path.append(self)
        os.cpu_count = lambda: 1  # so that `workers=-1` asks for no threads
        for name in _PRELOADED:
            import_module(name)
        for name in _LINKED:
            with suppress(ImportError):
                import_module(name)

    def readable(self) -> list[Path]:
        """The modules' files and folders, the shared libraries that their wheels bundle, and the time zones."""
        bundled = [place.with_suffix(".libs") for place in self._places()]
        paths = [*self._places(), *bundled, *self._compiled, *map(Path, zoneinfo.TZPATH)]
        return [path for path in paths if os.path.exists(path)]

    def folders(self) -> set[str]:
        """Where the modules are installed."""
        return {str(place.parent) for place in self._places()}

    def _places(self) -> list[Path]:
        origins = [Path(str(spec.origin)) for spec in self._specs.values()]
        return [origin.parent if origin.stem == "__init__" else origin for origin in origins]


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
