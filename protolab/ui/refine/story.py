"""The sentences under the map, each computed from what is on screen."""

from protolab.errors import counted
from protolab.scenes.outcome import Outcome
from protolab.ui.map import Moment


def accuracy(outcome: Outcome, step: int) -> str:
    return f"{outcome.right[step].mean():.0%}" if outcome.scene.queries else ""


def moments(outcome: Outcome) -> list[Moment]:
    """The start, then two moments for each step: assign, and move."""
    told = [Moment("start", _opening(outcome), accuracy(outcome, 0))]
    for step in range(1, len(outcome.trace.prototypes)):
        told.append(Moment("assign", f"Step {step}, assign. {_assigning(outcome, step)}"))
        moving = f"Step {step}, move. {_moving(outcome, step)}"
        told.append(Moment("move", moving, accuracy(outcome, step)))
    return told


def _opening(outcome: Outcome) -> str:
    scene = outcome.scene
    text = "Each prototype starts as the average of its class's examples."
    if scene.queries:
        text += f" That gets {outcome.right[0].sum()} of {len(scene.queries)} test pictures right."
    else:
        text += " No example is left over as a test picture, so there is no accuracy to show."
    if not scene.pool:
        return f"{text} With no unlabeled pictures, nothing will move."
    return f"{text} Press Play to let {counted(len(scene.pool), 'unlabeled picture')} pull on them."


def _assigning(outcome: Outcome, step: int) -> str:
    kept = 1 - outcome.trace.steps[step - 1].rejected.numpy()
    if kept.max() == 0:
        return "Every unlabeled picture is ignored."
    text = "Unlabeled pictures take the colour of the prototypes that they are near."
    junk = outcome.is_junk
    if kept.min() > 0.999:
        return text + (" Distractors join in too, at full weight." if junk.any() else "")
    text += " Doubtful ones fade:"
    if junk.all() or not junk.any():
        return f"{text} on average a picture keeps {kept.mean():.0%} of its weight."
    return (
        f"{text} distractors keep {kept[junk].mean():.0%} of their weight, "
        f"and the others {kept[~junk].mean():.0%}."
    )


def _moving(outcome: Outcome, step: int) -> str:
    if outcome.trace.counts[step].equal(outcome.trace.counts[0]):
        return "Nothing pulls on the prototypes, so they stay where they are."
    text = "Each prototype moves to the weighted average of its pictures."
    if outcome.is_junk.any():
        junk = outcome.junk_in_prototypes(step)
        worst = outcome.scene.classes[junk.argmax()].name
        text += f" “{worst}” took in the most junk: {junk.max():.0%} of its weight."
    if outcome.scene.queries:
        fixed, broken = int(outcome.fixed(step).sum()), outcome.broken(step).sum()
        text += (
            f" Accuracy {accuracy(outcome, 0)} → {accuracy(outcome, step)}: "
            f"{counted(fixed, 'answer')} fixed, {broken} broken."
        )
    return text
