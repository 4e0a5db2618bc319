"""The sentences under the map, each computed from what is on screen."""

from collections.abc import Callable, Sequence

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


def compared_moments(outcomes: Sequence[Outcome]) -> list[Moment]:
    """The same moments for several methods, each with one figure a method."""

    def each(figure: Callable[[Outcome], str]) -> str:
        return ", ".join(f"{outcome.settings.method} {figure(outcome)}" for outcome in outcomes)

    def told_at(step: int) -> list[Moment]:
        junk = outcomes[0].is_junk
        watched, who = (junk, "distractors") if junk.any() else (~junk, "unlabeled pictures")
        kept = each(lambda o: f"{1 - o.trace.steps[step - 1].rejected.numpy()[watched].mean():.0%}")
        moving = "Each prototype moves to the weighted average of its pictures"
        if junk.any():
            shares = each(lambda o: f"{o.junk_in_prototypes(step).mean():.0%}")
            moving = f"Junk in the prototypes: {shares}"
        if outcomes[0].scene.queries:
            scores = each(lambda o: accuracy(o, step))
            moving += f". Accuracy, from {accuracy(outcomes[0], 0)}: {scores}"
        return [
            Moment("assign", f"Step {step}, assign. The weight that {who} keep: {kept}."),
            Moment("move", f"Step {step}, move. {moving}."),
        ]

    steps = range(1, len(outcomes[0].trace.prototypes))
    return [Moment("start", _opening(outcomes[0])), *(m for step in steps for m in told_at(step))]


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
    text = "Unlabeled pictures join the prototypes that they are near."
    junk = outcome.is_junk
    if (share := outcome.trace.steps[step - 1].details.get("junk_share")) is not None:
        text = f"The method estimates that {share.item():.0%} of the pool is junk."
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
