"""The tables about the ladder."""

from tsreason.analysis.boards import ALL
from tsreason.analysis.ladder.results import SIBLINGS, Climb, Step
from tsreason.analysis.results import Results
from tsreason.analysis.wording import level_span
from tsreason.reporting.tables.cells import Cell, Number, Table, cell, indexed, label, plain, table, task_name
from tsreason.reporting.tables.questions import Rows, p_value

UNREACHED, LOST = "stop", "lost"  # short, so that ten levels fit a terminal


def climbs_in_order(results: Results) -> list[Climb]:
    """That of the leaderboard."""
    places = {standing.score.model: place for place, standing in enumerate(results.ladder.standings)}
    return sorted(results.ladder.climbs.values(), key=lambda climb: places.get(climb.model, len(places)))


def _levels(results: Results) -> list[int]:
    return sorted({step.level for climb in results.ladder.climbs.values() for step in climb.steps})


def _standings(results: Results) -> Rows:
    ladder = results.ladder
    scores = indexed(ladder.scores, "model", "task", "condition", "metric")
    leads = indexed(ladder.controls, "model", "against", "metric")
    for standing in ladder.standings:
        model = standing.score.model
        levels = [step.level for step in ladder.climbs[model, "series"].steps]
        yield {
            "Rank": standing.rank,
            "Model": label(results, model),
            "Height": cell(standing.score, "score"),
            "Out of": len(levels),
            "Levels": level_span(levels),
            "Blind": cell(scores.get((model, ALL, "blind", "height")), "score", minor=True),
            "Over blind": cell(leads.get((model, "blind", "height_difference")), "lead"),
            "Verdict": next(verdict.finding for verdict in ladder.verdicts if verdict.model == model),
        }


def leaderboard(results: Results) -> list[Table]:
    note = (
        "Height is the sum over levels of the mean score, averaged over kinds, with 95% intervals. A rank is one more "
        "than the number of models that are higher in a paired test, and never above a higher model's. "
        "Only a model with a verdict and a score for every item is ranked, and the observer is not."
    )
    slug = "ladder-leaderboard" if len(results.board.questions) else "leaderboard"
    return table(slug, "Leaderboard", note, _standings(results))


def heights(results: Results) -> list[Table]:
    """The leaderboard for a terminal, where a model's name leads and its verdict stands apart."""
    shown = ("Model", "Rank", "Height", "Out of", "Levels", "Blind", "Over blind")
    return table("heights", "Height", "", ({name: row[name] for name in shown} for row in _standings(results)))


def _step(step: Step) -> Cell:
    if step.asked:
        return Number(step.estimate, "score", minor=True)
    return LOST if step.taken_out else UNREACHED


def by_level(results: Results) -> list[Table]:
    def rows() -> Rows:
        for climb in climbs_in_order(results):
            steps = {step.level: _step(step) for step in climb.steps}
            scores = {f"Level {level}": steps.get(level) for level in _levels(results)}
            yield {"Model": label(results, climb.model), "Shown": climb.condition, **scores}

    note = (
        f"The mean score from 0 to 1, averaged over kinds, with 95% intervals. A kind counts as 0 above the end of its "
        f'climb. "{UNREACHED}" means that no kind reached the level, and "{LOST}" that lost answers took it out.'
    )
    return table("by-level", "Score by level", note, rows())


def controls(results: Results) -> list[Table]:
    leads = indexed(results.ladder.controls, "model", "against", "metric", "level")

    def rows() -> Rows:
        for model, against in dict.fromkeys(key[:2] for key in leads):
            by_level = {
                level: leads.get((model, against, "score_difference", str(level))) for level in _levels(results)
            }
            yield {
                "Model": label(results, model),
                "Over": against,
                "Height": cell(leads.get((model, against, "height_difference", "")), "lead"),
                **{f"Level {level}": cell(score, "lead") for level, score in by_level.items()},
            }

    note = (
        "The score with the series less that under a control, paired by item, with 95% intervals. A refusal when blind "
        f'scores 0 here. "{SIBLINGS}" is what the same replies score on the other series of their sets.'
    )
    return table("ladder-controls", "What seeing the series adds", note, rows())


def comparisons(results: Results) -> list[Table]:
    def rows() -> Rows:
        for test in results.ladder.comparisons:
            score = test.score
            yield {
                "Model": label(results, score.model),
                "Against": label(results, score.against),
                "Items": score.estimate.n,
                "Lead": cell(score, "lead"),
                "Adjusted p": p_value(test.p_holm),
                "Finding": {score.model: "higher", score.against: "lower", "": "not told apart"}[test.winner],
            }

    note = (
        "The lead is in height, on the items that both have, with 95% intervals. "
        "Holm's method adjusts p for the number of pairs."
    )
    return table("ladder-tests", "Paired tests between models", note, rows())


def answers(results: Results) -> list[Table]:
    scores = indexed(results.ladder.scores, "model", "task", "condition", "metric")

    def rows() -> Rows:
        for model, task in dict.fromkeys(key[:2] for key in scores if key[2] == "series"):
            unparsed = scores.get((model, task, "series", "unparsed"))
            yield {
                "Model": label(results, model),
                "Task": task_name(task),
                "Score": cell(scores.get((model, task, "series", "score")), "score"),
                "Wholly right": cell(scores.get((model, task, "series", "accuracy")), "percent"),
                "Whole sets": cell(scores.get((model, task, "series", "set_accuracy")), "percent"),
                "Unparsed": plain(unparsed.estimate.value, "percent") if unparsed else None,
            }

    note = (
        "When shown the series, over all items, with 95% intervals. Items not reached count as wrong. All but the "
        "score are in percent. Whole sets have every member right, and unparsed is a share of the replies made."
    )
    return table("ladder-answers", "Scores and right answers by task", note, rows())


def heights_by(results: Results, by: str) -> list[Table]:
    shown = [one for one in results.ladder.breakdowns if (one.by, one.condition) == (by, "series")]
    scores = indexed(shown, "level", "model")
    models = [standing.score.model for standing in results.ladder.standings]
    rows = (
        {by.capitalize(): name, **{label(results, model): cell(scores.get((name, model)), "score") for model in models}}
        for name in dict.fromkeys(name for name, _ in scores)
    )
    note = f"When shown the series, over the levels that the {by} has, with 95% intervals."
    return table(f"height-by-{by}", f"Height by {by}", note, rows)


def tokens(results: Results) -> list[Table]:
    rows: Rows = (
        {
            "Model": label(results, spent.model),
            "Level": spent.level,
            "Answers": spent.answers,
            "Tokens in": spent.tokens_in,
            "Tokens out": spent.tokens_out,
            "Cost": plain(spent.cost, "error") if spent.cost else None,
        }
        for spent in results.ladder.spending
        if spent.tokens_in or spent.tokens_out
    )
    note = "Under all conditions together. A call that serves several items is counted once."
    return table("tokens-by-level", "Tokens at each level", note, rows)
