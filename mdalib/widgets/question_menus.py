"""A menu for each question that a file leaves open."""

import ipywidgets as ipw
import traitlets

from mdalib.tables.questions import LISTS, OpenQuestions
from mdalib.widgets import markup


class QuestionMenus(ipw.VBox):
    """`value` holds the options that the chosen answers stand for. An answer stays on screen, and can be changed."""

    value = traitlets.Dict()

    def __init__(self) -> None:
        super().__init__(layout={"width": "100%"})
        self.menus: dict[str, ipw.Dropdown] = {}

    def _chosen(self, _: object) -> None:
        options: dict[str, str] = {}
        for menu in self.menus.values():
            for option, value in dict(menu.value).items():
                options[option] = f"{options[option]};{value}" if option in LISTS and option in options else value
        self.value = options

    def _show(self, menus: dict[str, ipw.Dropdown]) -> None:
        self.menus = menus
        self.children = [part for problem, menu in menus.items() for part in (_label(problem), menu)]

    def clear(self) -> None:
        self._show({})
        self.value = {}

    def drop_unanswered(self) -> None:
        self._show({problem: menu for problem, menu in self.menus.items() if menu.value})

    def ask(self, error: OpenQuestions) -> str:
        """Show a menu for each question, and return the message to go under them."""
        asked = {_as_sentence(question.problem): question.choices for question in error.questions}
        menus = {problem: menu for problem, menu in self.menus.items() if menu.value or problem in asked}
        for problem, choices in asked.items():
            if choices and problem not in menus:
                options = [(_as_sentence(case)[:-1], tuple(own.items())) for case, own in choices.items()]
                menus[problem] = ipw.Dropdown(options=[("Choose…", ()), *options], layout={"width": "600px"})
                menus[problem].observe(self._chosen, "value")
        self._show(menus)
        if not all(choices and not menus[problem].value for problem, choices in asked.items()):
            return markup.words(error, "b")  # a menu cannot settle all of it
        in_code = f"<details><summary>The same, as options for a script</summary>{markup.words(error)}</details>"
        return markup.words(f"We cannot read {error.label} yet. Please choose in the menus above.", "b") + in_code


def _label(problem: str) -> ipw.HTML:
    return ipw.HTML(f'<span class="mathjax_ignore tex2jax_ignore">{markup.words(problem, "span")}</span>')


def _as_sentence(words: str) -> str:
    words = words.removeprefix("line 1: ")
    return f"{words[0].upper()}{words[1:].rstrip('.')}."
