"""Which modules the interpreter can import, where their files are, and which of them are loaded ahead of time."""

import os
import pkgutil
import sys
import zoneinfo
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path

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

    def __init__(self, origins: dict[str, str]) -> None:
        """`origins` gives the file of each module that is offered beside the standard library."""
        standard_path = sys.path[1:]  # without the folder that this program was started from
        standard = [module.name for module in pkgutil.iter_modules(standard_path) if module.name not in _NOT_STANDARD]
        found = [spec_from_file_location(name, origin) for name, origin in origins.items()]
        found += [PathFinder.find_spec(name, standard_path) for name in standard]
        self._specs = {spec.name: spec for spec in found if spec and spec.origin}
        self._compiled = [Path(folder, "__pycache__") for folder in standard_path]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)

    def install(self) -> None:
        """Make these the only modules that can be imported."""
        sys.path.clear()
        sys.meta_path.append(self)

    def preload(self) -> None:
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
