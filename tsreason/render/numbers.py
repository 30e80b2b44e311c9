"""Numbers as text. Every spelling reads back as exactly the value that was given."""

import math
from decimal import Decimal

from tsreason.records import Floats

MISSING = "NaN"


def _shortest(value: float) -> str:
    if math.isnan(value):
        return MISSING
    text = repr(value)
    if "e" in text and 1e-12 < abs(value) < 1:  # people write 0.00001, and so do the options
        return format(Decimal(text), "f")
    return text.removesuffix(".0")


def spell(values: Floats, decimals: int | None = None) -> list[str]:
    """Each value with `decimals` places if that loses nothing, or else with the fewest digits that give it back."""
    numbers = (values + 0.0).tolist()  # adding zero drops the sign of -0.0
    if decimals is not None:
        form = f".{max(decimals, 0)}f"
        texts = [MISSING if math.isnan(value) else format(value, form) for value in numbers]
        if all(text == MISSING or float(text) == value for text, value in zip(texts, numbers, strict=True)):
            return texts
    return [_shortest(value) for value in numbers]


def spaced_digits(whole: int | str) -> str:
    """A whole number as LLMTime writes it, so that every tokenizer sees one digit a token: "- 1 2 0"."""
    return " ".join(str(whole))


def scaled_digits(spelled: list[list[str]]) -> tuple[list[list[str]], str]:
    """Spelled series as spaced whole numbers, and the one power of ten that makes all of them whole."""
    exact = [[Decimal(text) for text in texts] for texts in spelled]
    exponents = (int(number.as_tuple().exponent) for numbers in exact for number in numbers if number.is_finite())
    places = max(0, -min(exponents, default=0))
    scaled = [
        [spaced_digits(int(n.scaleb(places))) if n.is_finite() else MISSING for n in numbers] for numbers in exact
    ]
    return scaled, str(10**places)
