"""The sentence that says what to notice, worked out from the snapshots."""

from protolab.errors import counted
from protolab.scenes.train.run import Run
from protolab.scenes.train.snapshots import Film, Score, Snapshot


def latest_score(film: Film, now: Snapshot) -> Score:
    return [each.score for each in film.snapshots if each.score and each.step <= now.step][-1]


def what_to_notice(film: Film, now: Snapshot, run: Run | None) -> str:
    first, score = film.snapshots[0], latest_score(film, now)
    before, invitation = latest_score(film, first), "" if run else " Press Train."
    if film.is_tuning:
        return _on_tuning(film, now, before, score) + invitation
    if not now.step:
        return (
            f"The random start: the network has learned nothing, and only {first.at_home} of these "
            f"{len(film.labels)} pictures lie next to one of their own class. It will never train "
            f"on these classes.{invitation}"
        )
    if score.low <= before.high:
        return (
            f"After {counted(now.step, 'episode')}, accuracy on unseen classes is {score.mean:.0%}, "
            f"against {before.mean:.0%} at the random start: no clear gain."
        )
    return (
        f"After {counted(now.step, 'episode')} on other classes, {now.at_home} of these "
        f"{len(film.labels)} pictures lie next to one of their own class ({first.at_home} at the "
        f"start), and accuracy has gone from {before.mean:.0%} to {score.mean:.0%}."
    )


def _on_tuning(film: Film, now: Snapshot, before: Score, score: Score) -> str:
    total = film.scored
    was, right = round(before.mean * total), round(score.mean * total)
    if not now.step:
        return (
            f"Before fine-tuning, {was} of {total} held-out pictures get their own class. They are "
            "kept out of training, so they are a fair test."
        )
    if score.low > before.high or score.high < before.low:
        verdict = "It clearly helped." if right > was else "It clearly hurt: keep the original."
    elif was == right == total:
        verdict = "There was nothing to gain on these. Add harder pictures for a real test."
    else:
        verdict = "The intervals overlap, so this shows no clear change."
    return f"Held-out pictures right: {was} of {total} before, and {right} after. {verdict}"


def outcome(run: Run) -> str:
    """What a finished run has left."""
    if not run.encoder:
        return "" if run.problem else "Nothing was saved: no weights were better than the start’s."
    if run.film and run.film.is_tuning:
        return "Saved as a copy. The original is unchanged."
    return f"Saved the best weights, those of episode {run.kept_step:,}."
