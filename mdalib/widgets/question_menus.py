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

    def _show(self) -> None:
        self.children = [ipw.VBox([ipw.HTML(markup.words(problem)), menu]) for problem, menu in self.menus.items()]

    def clear(self) -> None:
        self.menus, self.value, self.children = {}, {}, []

    def drop_unanswered(self) -> None:
        self.menus = {problem: menu for problem, menu in self.menus.items() if menu.value}
        self._show()

    def ask(self, error: OpenQuestions) -> str:
        """Add the menus, and return the message to go under them."""
        self.menus = {problem: menu for problem, menu in self.menus.items() if menu.value}
        without_menu = []
        for question in error.questions:
            problem = f"{question.problem[0].upper()}{question.problem[1:]}."
            if not question.choices or problem in self.menus:
                without_menu.append(f"<p>{markup.words(problem, 'b')}</p>")
                continue
            choices = [(case[0].upper() + case[1:], tuple(own.items())) for case, own in question.choices.items()]
            self.menus[problem] = ipw.Dropdown(
                options=[("Choose…", ()), *choices], layout={"width": "min(100%, 600px)"}
            )
            self.menus[problem].observe(self._chosen, "value")
        self._show()
        advice = " Please choose in the menus above." if len(without_menu) < len(error.questions) else ""
        return markup.words(f"We cannot read {error.label} yet.{advice}", "b") + "".join(without_menu)
