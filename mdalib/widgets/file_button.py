"""An upload button that sends a file in pieces. ipywidgets' own sends one message, which Jupyter drops past 10 MiB."""

import tempfile
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ipw
import traitlets

from mdalib.errors import UserError
from mdalib.limits import MOST_BYTES, check_bytes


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


class ChosenFile:
    """The file that was last uploaded, or whose path was last typed."""

    def __init__(self) -> None:
        self.controls = {
            "file": FileButton(),
            "path": ipw.Text(description="or a file on disk", continuous_update=False),
        }
        self.path: Path | None = None
        self._folder, self._refusal = tempfile.TemporaryDirectory(), ""

    def take(self, control: str) -> None:
        """Call this when one of `controls` has changed."""
        self._refusal, typed = "", self.controls["path"].value.strip().strip("'\"")
        if control == "path" and typed:
            self.path = Path(typed)
        for file in self.controls["file"].value if control == "file" else ():
            self.controls["path"].value = ""
            self._folder = tempfile.TemporaryDirectory()  # the last file's is removed
            self.path = Path(self._folder.name, Path(file["name"]).name)
            try:
                check_bytes(self.path.name, file["size"])
                self.path.write_bytes(file["content"])
            except (UserError, OSError) as error:
                self._refusal = str(error)

    def checked(self) -> Path | None:
        """`path`, unless the upload was refused."""
        if self._refusal:
            raise UserError(self._refusal)
        return self.path
