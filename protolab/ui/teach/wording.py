"""The sentences on the Teach page, computed from what it shows. All are plain text."""

from collections.abc import Sequence

from protolab.errors import counted
from protolab.workspace.choice import is_drawing
from protolab.workspace.editor import Place
from protolab.workspace.model import Answer, ProjectModel, SelfCheck
from protolab.workspace.project import Project, TaughtClass

SURE = 0.7  # below this probability, the answer is worded as a guess
NOTABLE_HANDICAP = 0.05  # of accuracy, from leaving an example out of its class
NAMES_LISTED = 3
CLASSES_JUDGED = 4
LONGEST_HINT = 48
LONGEST_IN_SENTENCE = 20


def percent(probability: float) -> str:
    """Never rounds to certainty."""
    if probability > 0.99:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def distance(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def pad_hint(project: Project) -> str:
    names = [taught.name for taught in project.classes if taught.examples]
    if len(names) < 2 or len(names) < len(project.classes):
        return "Draw here,\nthen add it to a class below"
    choices = _listed(names, "or")
    return f"Draw here:\n{choices}" if len(choices) <= LONGEST_HINT else "Draw here"


def headline(model: ProjectModel, answer: Answer | None) -> tuple[str, str]:
    """The quiet words, then the loud one."""
    if model.classifier is None:
        return "Teach me first", ""
    if answer is None:
        return "Draw, and I’ll guess", ""
    if answer.is_unknown:
        return "", "None of these"
    best = answer.guesses[0]
    return "Looks like " if best.probability >= SURE else "Maybe ", best.taught.name


def doubt(answer: Answer | None) -> str:
    """Introduces the bars, which share out all the probability even when no class fits."""
    if not (answer and answer.is_unknown):
        return ""
    return f"{percent(answer.unknown_probability)} likely something else. If I must choose:"


def missing_examples(project: Project) -> str:
    """Which classes can't be the answer, and why; nothing when all is well."""
    filled = [taught for taught in project.classes if taught.examples]
    empty = [taught for taught in project.classes if not taught.examples]
    lack = f"{_named(empty)} {'has' if len(empty) == 1 else 'have'} 0 examples" if empty else ""
    if len(filled) >= 2:
        return lack and f"{lack}, and can’t be the answer yet."
    need = "An answer takes 2 classes with examples."
    if not filled:
        return f"{lack or 'There are 0 classes'}. {need}"
    only = f"{_named(filled)} has {counted(len(filled[0].examples), 'example')}"
    return f"{only}, but {lack or 'it is the only class'}. {need}"


def not_added(project: Project, place: Place) -> str:
    for taught in project.classes:
        if taught.id == place:
            size = counted(len(taught.examples), "example")
            return f"Not added to “{taught.name}”, which has {size}."
    return f"Not added to the pool, which has {counted(len(project.pool), 'picture')}."


def mixture(model: ProjectModel, is_stand_in: bool) -> str:
    """What the encoder can't do justice to, going by the newest and oldest of a few classes."""
    if causes := list(model.left_out.values()):
        return f"This encoder can’t use {counted(len(causes), 'picture')}, such as {causes[0]}"
    if is_stand_in:
        return ""  # the offer of a download says it
    ends = [taught.examples[end] for taught in model.classes[:CLASSES_JUDGED] for end in (0, -1)]
    if model.encoder.prepare.kind == "ink":
        if not all(each.generated or is_drawing(each.card) for each in ends):
            return "Some examples look like photos, and this encoder sees only lines."
    elif any(each.generated for each in model.project.examples):
        return "The starter doodles are being read as photos too."
    return ""


def mismatch(model: ProjectModel, is_drawn: bool) -> str:
    """Says so if the picture on the pad is not of the kind that the encoder is for."""
    if model.classifier is None:
        return ""
    if model.encoder.prepare.kind == "ink":
        return "" if is_drawn else "This looks like a photo, and this encoder sees only lines."
    return "This drawing is being read as a photo." if is_drawn else ""


def self_check(check: SelfCheck) -> tuple[str, str]:
    """A few words, and what they mean."""
    accuracy, fair_accuracy = check.right / check.total, check.fair_accuracy
    summary = f"Self-test: {check.right:,} of {check.total:,} right"
    meaning = (
        f"Leave-one-out accuracy is {accuracy:.0%}: each example was classified by all the others."
    )
    if fair_accuracy > accuracy + NOTABLE_HANDICAP:
        summary = f"Self-test: about {fair_accuracy:.0%} right"
        meaning += (
            f" That leaves its own class one short. Allowing for this, it is {fair_accuracy:.0%}."
        )
    doubts = f" · {len(check.suspects):,} to check (?)" if check.suspects else ""
    return summary + doubts, f"{meaning} A ? marks one that looks more like another class."


def map_sentence(
    model: ProjectModel, answer: Answer | None, nearest_on_map: TaughtClass | None
) -> str:
    if model.classifier is None:
        return "Each example you add lands here. Pictures that look alike lie close together."
    if answer is None:
        pool = model.project.pool
        pulled = f", pulled by {counted(len(pool), 'unlabeled picture')}" if pool else ""
        return (
            f"Each of the {len(model.classes)} rings is a prototype: a class’s average example"
            f"{pulled}. The nearest one gives the answer."
        )
    best, second = answer.guesses[:2]
    nearest = f"{_named([best.taught])}, at distance {distance(best.distance)}"
    if nearest_on_map and nearest_on_map.id != best.taught.id:
        return (
            f"The nearest prototype is {nearest}, though on this flat map "
            f"{_named([nearest_on_map])} looks nearer."
        )
    runner_up = f"{_named([second.taught])}, at {distance(second.distance)}"
    return f"Your picture’s nearest prototype is {nearest}. Next comes {runner_up}."


def _named(classes: Sequence[TaughtClass]) -> str:
    names = [f"“{_short(taught.name)}”" for taught in classes[:NAMES_LISTED]]
    if rest := len(classes) - len(names):
        names.append(f"{rest} more")
    return _listed(names, "and")


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_IN_SENTENCE else f"{name[: LONGEST_IN_SENTENCE - 1]}…"


def _listed(words: Sequence[str], last_link: str) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {last_link} {words[-1]}"
