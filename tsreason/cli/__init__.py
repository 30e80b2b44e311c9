"""The command line: a command here parses its arguments, calls the Python API and prints."""

import pkgutil
import sys
from importlib import import_module

from tsreason.cli.app import app
from tsreason.errors import InputError, RunError


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app(prog_name="tsreason")
    except (InputError, RunError, OSError) as error:
        print("Error:", " ".join(str(error).split()), file=sys.stderr)
        bad_path = FileNotFoundError | FileExistsError | IsADirectoryError | NotADirectoryError
        sys.exit(2 if isinstance(error, InputError | bad_path) else 1)
