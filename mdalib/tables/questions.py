"""What a table leaves open. The readers go on past a question, so that the user is asked once."""

from typing import NamedTuple, TypeAlias

from mdalib.errors import UserError, how

Choices: TypeAlias = dict[str, dict[str, str]]  # what may be the case, and the options that say so
MOST_CHOICES = 8  # in a message; a menu has them all
LISTS = ("term", "ignore")  # options that take several values, parted by ;


class Question(NamedTuple):
    problem: str
    choices: Choices

    def __str__(self) -> str:
        advice: list[str] = []
        for case, options in list(self.choices.items())[:MOST_CHOICES]:
            written = [f"{option}={value!r}" for option, value in options.items()]
            if not advice:
                written[0] = how(*next(iter(options.items())))
            advice.append(f"{' with '.join(written)} if {case}")
        return f"{self.problem}; give {', or '.join(advice)}." if advice else self.problem


class OpenQuestions(UserError):
    """All that must be settled before a table can be read."""

    def __init__(self, label: str, questions: list[Question]) -> None:
        listed = "".join(f"\n{number}. {str(own)[0].upper()}{str(own)[1:]}" for number, own in enumerate(questions, 1))
        ending = "\nGive the options together, with ; between two values of one option."
        several = f"{label} leaves {len(questions)} things open.{listed}{ending}"
        super().__init__(several if questions[1:] else f"{label}, {questions[0]}")
        self.label, self.questions = label, questions

    def __reduce__(self) -> tuple:
        return type(self), (self.label, self.questions)
