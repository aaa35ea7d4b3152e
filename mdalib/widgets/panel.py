"""Controls and their answer, computed off the main thread so that the notebook never freezes."""

import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import ipywidgets as ipw
from IPython.display import display

from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.names import sites
from mdalib.widgets import markup

# One worker for all panels: they share Matplotlib and the pool of processes.
_WORKER = ThreadPoolExecutor(1, "mdalib")
# With a new kernel, a saved widget is only an error message.
_HIDE_DEAD_WIDGET = (
    '<style>.jp-OutputArea:has([class^="mdalib-still"]):not(:has(.mdalib-live)) '
    ".jp-OutputArea-output.jupyter-widgets{display:none}</style>"
)


class _Superseded(Exception):
    """The controls have moved on."""


class Progress:
    """What the screen shows while an answer is computed. Calling it with the fits done and due updates their count."""

    def __init__(self, show: Callable[[str], bool] | None) -> None:
        self.watched = show is not None  # the first answer is computed before there is a screen
        self._show, self._meanwhile = show, ""

    def __call__(self, done: int, total: int) -> None:
        self._put(f"Working… {done} of {total} fits")

    def meanwhile(self, content: str) -> None:
        """Show this until the answer comes."""
        self._meanwhile = content
        self._put("Working…")

    def _put(self, state: str) -> None:
        if self._show and not self._show(markup.words(state) + self._meanwhile):
            raise _Superseded


def _message(error: BaseException) -> str:
    return markup.words(error if isinstance(error, UserError) else f"{type(error).__name__}: {error}", "b")


def site_menu(data: Associations, site: str | None = None, pooled: bool = True) -> ipw.Dropdown:
    """The main site, or else any group of sites or specimen that the data has."""
    named = set(data.field("site"))
    specimens = sorted({specimen for own in named for specimen in sites.specimens(own)})
    chosen = " ".join(filter(None, sites.meant(site))) or sites.ALL if site else ""
    choices = [*([sites.ALL] if pooled else []), *sites.present(named), *specimens, *filter(None, [chosen])]
    return ipw.Dropdown(options=[("its main site", ""), *((own, own) for own in dict.fromkeys(choices))], value=chosen)


def sized(control: ipw.Widget, description: str) -> ipw.Widget:
    """A control with room for its label."""
    control.description, control.style.description_width, control.layout.width = description, "130px", "390px"
    return control


class Panel(ipw.VBox):
    """Subclasses give `answer`. The screen shows the answer for the controls as they stand, or that it is coming."""

    def __init__(self) -> None:
        self.controls: dict[str, ipw.Widget] = {}
        self.box, self.output = ipw.HBox(layout={"flex_flow": "row wrap"}), ipw.HTML()
        self._turn, self._quiet, self._lock = 0, False, threading.Lock()
        self._latest: Future[None] | None = None
        self._still = f"mdalib-still-{uuid.uuid4().hex}"
        hide_still = ipw.HTML(f"<style>.{self._still}{{display:none}}</style>", layout={"display": "none"})
        super().__init__([self.box, self.output, hide_still])
        self.add_class("mdalib-live")

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        raise NotImplementedError

    def changed(self, name: str) -> None:
        """A chance to adjust other controls after one has moved."""

    def use(self, controls: dict[str, ipw.Widget]) -> None:
        """Show these controls, in place of the earlier ones."""
        for name, control in controls.items():
            if self.controls.get(name) is not control:
                control.observe(lambda _, name=name: self._moved(name), "value")
                if hasattr(control, "description"):
                    sized(control, control.description or name.replace("_", " "))
        self.controls, self.box.children = controls, list(controls.values())

    def start(self) -> None:
        """Compute the first answer here and now, so that a batch run has it."""
        self._compute(self._turn, self._values(), first=True)

    def wait(self) -> None:
        """Block until the answer is on screen."""
        if self._latest:
            self._latest.result()

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _moved(self, name: str) -> None:
        if self._quiet:
            return
        with self._lock:
            self._turn += 1
        self._show(self._turn, markup.words("Working…"), waiting=True)
        try:
            with self._quietly():
                self.changed(name)
            self._latest = _WORKER.submit(self._compute, self._turn, self._values())
        except BaseException as error:  # whatever it is, "Working…" must not stay
            self._show(self._turn, _message(error))

    def _show(self, turn: int, content: str, waiting: bool = False) -> bool:
        """Whether it was shown, which it is not if the controls have moved on."""
        if waiting:  # the height is held, so that the page does not jump
            content = f'<div style="min-height:400px">{content}</div>'
        with self._lock:
            if turn == self._turn:
                self.output.value = markup.page(content)
            return turn == self._turn

    def _compute(self, turn: int, values: dict[str, Any], first: bool = False) -> None:
        progress = Progress(None if first else lambda content: self._show(turn, content, waiting=True))
        try:
            if turn == self._turn:
                self._show(turn, self.answer(values, progress))
        except _Superseded:
            pass
        except BaseException as error:  # a thread has nowhere else to report it
            if first and not isinstance(error, UserError):
                raise
            self._show(turn, _message(error))

    def _ipython_display_(self) -> None:
        """The controls, then a still picture for a page or a saved notebook. Whichever can be seen hides the other."""
        view = self._repr_mimebundle_() | {"text/plain": type(self).__name__}
        note = markup.words("Run in JupyterLab, this has controls; here is its default state.", "i")
        still = f'{_HIDE_DEAD_WIDGET}<div class="{self._still}">{markup.page(note)}{self.output.value}</div>'
        display(view, raw=True)
        display({"text/html": still, "text/plain": ""}, raw=True)
