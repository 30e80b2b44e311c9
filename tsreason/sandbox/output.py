"""Keeping the start and end of what code prints, however much that is."""

import codecs


class Output:
    def __init__(self, longest: int) -> None:
        self._longest = longest
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._head = self._tail = ""
        self.length = 0

    def add(self, printed: bytes) -> None:
        text = self._decoder.decode(printed)
        self._head += text[: self._longest - len(self._head)]
        self._tail = (self._tail + text)[-self._longest :]
        self.length += len(text)

    def text(self) -> str:
        """At most `longest` characters of it, and a note in place of any others."""
        if self.length <= self._longest:
            return self._head
        half = self._longest // 2
        note = f"\n[... {self.length - self._longest:,} characters left out ...]\n"
        return self._head[:half] + note + self._tail[half:]
