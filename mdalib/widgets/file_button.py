"""An upload button that sends a file in pieces. ipywidgets' own sends one message, which Jupyter drops past 10 MiB."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mdalib.limits import MOST_BYTES


class FileButton(anywidget.AnyWidget):
    """`value` holds the last file's `name`, `size` and `content`. One past the limit has no content."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    value = traitlets.Any(())

    def __init__(self) -> None:
        super().__init__()
        self._received, self._turn = bytearray(), None
        self.on_msg(self._take)

    def _take(self, _: Any, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        if piece["start"] == 0:
            self._received, self._turn = bytearray(), piece["turn"]
        if piece["turn"] != self._turn:  # of a file that another has replaced
            return
        self._received += b"".join(buffers)
        too_large = piece["size"] > MOST_BYTES
        done = too_large or len(self._received) >= piece["size"]
        self.send({"turn": self._turn, "next": None if done else len(self._received)})
        if done:
            self.value = [piece | {"content": None if too_large else self._received}]
