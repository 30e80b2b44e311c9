"""The model that began the half-finished runs in `stored`, with earlier releases."""

import re
import zlib

from tsreason.errors import RunError
from tsreason.llm.protocol import Reply


class Tiring:
    """Its reply is an arbitrary function of the request. A forecast's first sample is malformed, so it is retried."""

    name = "tiring"

    def __init__(self, stamina=None):
        self.stamina, self.asked = stamina, []

    def identity(self):
        return {"version": 1}

    def ask(self, requests):
        for position, request in enumerate(requests):
            if len(self.asked) == self.stamina:
                raise RunError("Tired.")
            self.asked.append((request.prompt.text, request.sample))
            number = zlib.crc32(request.prompt.text.encode())
            if "\nA. " in request.prompt.text:
                yield position, Reply("ok", "ABCD"[number % 4])
            else:
                times = re.findall(r"\d{4}-\d\d(?:-\d\d)?(?: \d\d:\d\d)?", request.prompt.text)
                yield position, Reply("ok", "\n".join(f"{time}, {number % 50}" for time in times * request.sample))
