"""What a file's answers are: indexes, letters or the options themselves. One answer alone may not show which."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tsreason.errors import InputError
from tsreason.io.importers import fields
from tsreason.records.targets.choice import LETTERS

FORMS = ("index", "from-1", "letter", "value")


class UnclearAnswer(InputError):
    """An answer which shows that the file's other answers may be misread too."""


def option_with_value(given: Any, options: tuple[str, ...]) -> int | None:
    with suppress(InputError):
        return fields.answer_by_value(given, options)
    return None


def _stated(form: str, given: Any, options: tuple[str, ...]) -> int:
    if form == "value":
        return fields.answer_by_value(given, options)
    if form == "letter":
        return fields.answer_by_value(str(given).strip("(). ").upper(), tuple(LETTERS[: len(options)]))
    return fields.answer(float(given) - (form == "from-1"), options)


@dataclass
class AnswerKey:
    """Reads one file's answers. `how_to_say` tells a user where to state their `form`."""

    how_to_say: str
    form: str | None = None
    _doubt: str = ""  # the first answer that is both an index and another option's value
    _has_plain_index: bool = False

    def read(self, place: str, given: Any, options: tuple[str, ...]) -> int:
        if self.form is not None:
            return _stated(self.form, given, options)
        try:
            index = fields.answer(given, options)
        except InputError as error:
            # Answers counted from 1, or given by value, would make some rows unusable and all the others wrong.
            if (given != -1 and not isinstance(given, str)) or str(given).strip().isdigit() or given in options:
                raise UnclearAnswer(f"{error}. {self.how_to_say}") from error
            raise
        if not isinstance(given, str) or given.strip().isdigit():
            self._weigh(place, given, options, index)
        return index

    def _weigh(self, place: str, given: Any, options: tuple[str, ...], index: int) -> None:
        by_value = option_with_value(given, options)
        if by_value is None:
            self._has_plain_index = True
        elif by_value != index and not self._doubt:
            self._doubt = (
                f'{place}: "answer" {given} could be the option {options[by_value]!r:.40} itself, or the index from 0 '
                f"of the option {options[index]!r:.40}"
            )

    def require_clear(self, name: str) -> None:
        """Call it after the last answer. Numbers are indexes only if one of them cannot be an option's value."""
        if self._doubt and not self._has_plain_index:
            raise InputError(f"{name}, {self._doubt}, and no other answer shows which. {self.how_to_say}.")
