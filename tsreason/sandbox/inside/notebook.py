"""Running one piece of code after another with the same variables, and printing what a notebook would show."""

import ast
import builtins
import io
import linecache
import os
import random
import re
import site
import sys
import traceback
import warnings
from collections.abc import Collection
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

_CALL = "<call "  # starts the file name of the model's own code
_MOST_FRAMES = 5


class _Output(io.TextIOWrapper):
    """Standard output, with the folders of this machine taken out of what is written."""

    def __init__(self, folders: Collection[str]) -> None:
        stream = io.BufferedWriter(io.FileIO(1, "w", closefd=False))
        super().__init__(stream, encoding="utf-8", errors="backslashreplace", line_buffering=True)
        self._folders = sorted(folders, key=len, reverse=True)

    def write(self, text: str) -> int:
        shown = text
        for folder in self._folders:
            shown = shown.replace(f"{folder}/", "")
        super().write(shown)
        return len(text)


class Notebook:
    def __init__(self, table: dict[str, Any], hidden_folders: Collection[str]) -> None:
        main = sys.modules["__main__"] = ModuleType("__main__")  # where pickle and dataclasses look for classes
        self._variables = vars(main)
        self._variables.update(np=np, pd=pd, data=_frame(**table))
        self._hidden_folders = hidden_folders
        self._calls = 0
        self._warned: set[str] = set()
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        site.sethelper()
        warnings.showwarning = self._show_warning
        pd.set_option("display.max_columns", None, "display.width", 160)
        _fix_seeds()

    def run(self, code: str) -> None:
        self._calls += 1
        self._warned.clear()
        # A new stream each time, since earlier code may have closed or replaced the last.
        output = sys.stdout = sys.stderr = _Output(self._hidden_folders)
        ending = ""
        try:
            self._execute(code, f"{_CALL}{self._calls}>")
        except BaseException as error:
            ending = _describe(error)
        with suppress(ValueError):  # the code closed it
            output.flush()
        print(ending, end="", file=_Output(self._hidden_folders), flush=True)

    def _execute(self, code: str, name: str) -> None:
        linecache.cache[name] = (len(code), None, [f"{line}\n" for line in code.split("\n")], name)
        tree = ast.parse(code, name)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr):
            exec(compile(tree, name, "exec"), self._variables)
            return
        exec(compile(ast.Module(tree.body[:-1], []), name, "exec"), self._variables)
        value = eval(compile(ast.Expression(last.value), name, "eval"), self._variables)
        if value is not None:
            print(repr(value))

    def _show_warning(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        text = f"{category.__name__}: {message}"
        if text not in self._warned:  # a loop of fits would fill the output with one warning
            self._warned.add(text)
            print(text, file=sys.stderr)


def _frame(columns: dict[str, str], index: list[Any], index_name: str) -> pd.DataFrame:
    labels = _timestamps(index) if index and isinstance(index[0], str) else _steps(index)
    values = {name: np.frombuffer(bytes.fromhex(column)) for name, column in columns.items()}
    return pd.DataFrame(values, index=labels.rename(index_name), copy=True)


def _steps(steps: list[int]) -> pd.Index:
    """A range where they are one, since statsmodels continues only a range when it forecasts."""
    in_a_row = range(steps[0], steps[-1] + 1) if steps else range(0)
    is_range = len(in_a_row) == len(steps) and list(in_a_row) == steps
    return pd.Index(in_a_row if is_range else steps)


def _timestamps(texts: list[str]) -> pd.DatetimeIndex:
    offsets = set(re.findall(r"(?:Z|[+-]\d\d:\d\d)$", "\n".join(texts), re.MULTILINE))
    try:
        times = pd.to_datetime(texts, format="ISO8601", utc=len(offsets) > 1)  # an index has one time zone
    except pd.errors.OutOfBoundsDatetime:  # nanoseconds reach only from 1677 to 2262
        times = np.array(texts, dtype="datetime64[us]")
    return pd.DatetimeIndex(times, freq="infer")


def _fix_seeds() -> None:
    random.seed(0)
    np.random.seed(0)
    # `np.random.default_rng()` takes its seed from the second of these.
    vars(os)["urandom"] = vars(random)["_urandom"] = random.Random(1).randbytes


def _describe(error: BaseException) -> str:
    """A traceback of the model's own lines."""
    frames = traceback.StackSummary.extract(
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(_CALL)
    )
    heading = ["Traceback (most recent call last):\n"] if frames else []
    return "".join([*heading, *traceback.format_list(frames[-_MOST_FRAMES:]), *traceback.format_exception_only(error)])
