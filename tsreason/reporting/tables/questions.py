"""The tables about questions, and those about models whatever their task."""

from collections.abc import Iterator

from tsreason.analysis import samples
from tsreason.analysis.boards import ALL
from tsreason.analysis.breakdowns import NO_SHORTCUT
from tsreason.analysis.results import Results
from tsreason.records import Question
from tsreason.reporting.tables.cells import Cell, Table, cell, indexed, label, plain, table, task_name

Rows = Iterator[dict[str, Cell]]

_BREAKDOWNS = {
    "shortcut": "Tagged kinds can be solved without time order, or by comparing digits, so they stand apart.",
    "skill": "",
    "difficulty": "",
    "domain": "",
    "length": "Length is the number of points in the series.",
    "rendering": "The rendering is how the series was shown to the model.",
    "checked": "An item is checked if its answer was computed from the numbers that a model is shown.",
    "kind": "",
}


def leaderboard(results: Results) -> list[Table]:
    if not (tasks := list(results.board.question_tasks)):
        return []
    scores = indexed(results.scores, "model", "task", "condition", "metric")
    apart = indexed([s for s in results.breakdowns if s.by == "shortcut"], "model", "condition", "level")
    tagged = any(level != NO_SHORTCUT for *_, level in apart)
    findings = {(verdict.model, verdict.task): verdict.finding for verdict in results.verdicts}

    def rows() -> Rows:
        for standing in (one for one in results.standings if one.score.task == tasks[0]):
            model = standing.score.model
            yield {
                "Rank": standing.rank,
                "Model": label(results, model),
                "Items": standing.score.estimate.n,
                **{task_name(task): cell(scores.get((model, task, "series", "accuracy")), "percent") for task in tasks},
                "No shortcut": cell(apart.get((model, "series", NO_SHORTCUT)), "percent") if tagged else None,
                "Chance": plain(standing.score.chance, "percent"),
                "Verdict": findings.get((model, tasks[0])),
            }

    note = (
        "Accuracy in percent when shown the series, with 95% intervals. A rank is one more than the number of models "
        "that are better in a paired test, and never above a better score's. "
        "Only a model with a verdict and a score for every item is ranked."
    )
    return table("leaderboard", "Leaderboard", note, rows())


def accuracy(results: Results) -> list[Table]:
    scores = indexed(results.scores, "model", "task", "condition", "metric")
    matched = any(item.traits.matched for item in results.board.data.items)

    def rows() -> Rows:
        for entry in results.board.entries:
            for task in results.board.question_tasks:
                found = {name: scores.get((entry.name, task, name, "accuracy")) for name in Question.conditions}
                if first := next(filter(None, found.values()), None):
                    sets, unparsed = (
                        scores.get((entry.name, task, first.condition, m)) for m in ("set_accuracy", "unparsed")
                    )
                    yield {
                        "Model": label(results, entry.name),
                        "Task": task_name(task),
                        "Items": first.estimate.n,
                        "Chance": plain(first.chance, "percent"),
                        **{condition: cell(score, "percent") for condition, score in found.items()},
                        "Whole sets": cell(sets, "percent", minor=True) if matched else None,
                        "Unparsed": plain(unparsed.estimate.value, "percent") if unparsed else None,
                    }

    note = (
        "Percent, with 95% intervals. Whole sets (every member right) and unparsed replies (counted as wrong) "
        "are for the first condition shown."
    )
    return table("accuracy", "Accuracy under each condition", note, rows())


def over_samples(results: Results) -> list[Table]:
    every = results.ladder.scores + results.scores
    scores = indexed([score for score in every if score.condition == "series"], "model", "task", "metric")
    entries = {entry.name: entry for entry in results.board.entries}
    metrics = dict.fromkeys(metric for entry in entries.values() for metric in samples.metrics(entry.samples))
    rows = (
        {
            "Model": label(results, model),
            "Task": task_name(task),
            "Items": score.estimate.n,
            "Samples": entries[model].samples,
            "Mean": cell(scores.get((model, task, "accuracy")), "percent"),
            **{
                name.replace("majority", "Majority"): cell(scores.get((model, task, name)), "percent")
                for name in metrics
            },
        }
        for (model, task, metric), score in scores.items()
        if metric == samples.MAJORITY
    )
    note = (
        "Percent wholly right when shown the series, with 95% intervals over items. The majority is the commonest "
        "answer. pass@k is the chance that k samples hold a right one, which guessing raises too."
    )
    return table("samples", "Over several samples", note, rows)


def controls(results: Results) -> list[Table]:
    scores = indexed(results.controls, "model", "task", "against")
    rows = (
        {
            "Model": label(results, model),
            "Task": task_name(task),
            **{f"Over {name}": cell(scores.get((model, task, name)), "change") for name in Question.conditions[1:]},
        }
        for model, task in dict.fromkeys(key[:2] for key in scores)
    )
    note = "Accuracy with the series less accuracy under a control, in points, paired by item, with 95% intervals."
    if any(against == "labelled" for *_, against in scores):
        note += " Under labelled each value has its time beside it, so a figure below 0 is what is lost to counting."
    return table("controls", "What seeing the series adds", note, rows)


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def comparisons(results: Results, forecast: bool) -> list[Table]:
    def rows() -> Rows:
        for test in (one for one in results.comparisons if (one.score.task == "forecast") == forecast):
            score = test.score
            yield {
                "Condition" if forecast else "Task": score.condition if forecast else task_name(score.task),
                "Model": label(results, score.model),
                "Against": label(results, score.against),
                "Items": score.estimate.n,
                "Lead": cell(score, "change"),
                "Adjusted p": p_value(test.p_holm),
                "Finding": {score.model: "better", score.against: "worse", "": "not told apart"}[test.winner],
            }

    unit = "the percentage of the other model's error that is avoided" if forecast else "in points of accuracy"
    note = (
        f"The lead is {unit}, on the items that both have, with 95% intervals. "
        "Holm's method adjusts p for the number of pairs."
    )
    return table("forecast-tests" if forecast else "tests", "Paired tests between models", note, rows())


def breakdowns(results: Results) -> Iterator[Table]:
    shown = [score for score in results.breakdowns if (score.task, score.condition) == (ALL, "series")]
    models = dict.fromkeys(score.model for score in shown)
    for by, note in _BREAKDOWNS.items():
        scores = indexed([score for score in shown if score.by == by], "level", "model")
        fullest = {score.level: score for score in sorted(scores.values(), key=lambda score: score.estimate.n)}
        if len(fullest) < 2:
            continue
        rows = (
            {
                by.capitalize(): level,
                "Items": fullest[level].estimate.n,
                "Chance": plain(fullest[level].chance, "percent"),
                **{label(results, model): cell(scores.get((level, model)), "percent") for model in models},
            }
            for level in dict.fromkeys(level for level, _ in scores)
        )
        note = f"Percent when shown the series, with 95% intervals. {note}".strip()
        yield from table(
            f"by-{by}", "Checked and unchecked items" if by == "checked" else f"Accuracy by {by}", note, rows
        )


def letters(results: Results) -> list[Table]:
    scores = indexed(results.letters, "model", "condition", "level")
    names = dict.fromkeys(letter for *_, letter in scores)

    def rows() -> Rows:
        for model, condition in dict.fromkeys(key[:2] for key in scores):
            found = {letter: scores.get((model, condition, letter)) for letter in names}
            excess = max(score.estimate.value - score.chance for score in found.values() if score)
            yield {
                "Model": label(results, model),
                "Condition": condition,
                **{letter: cell(score, "percent") for letter, score in found.items()},
                "Bias": plain(excess, "percent"),
            }

    note = (
        "How often each letter was picked, in percent. "
        "Bias is the most by which a letter was picked more often than it was right."
    )
    return table("letters", "Letter bias", note, rows())


def calibration(results: Results) -> list[Table]:
    def rows() -> Rows:
        for found in results.calibrations:
            yield {
                "Model": label(results, found.model),
                "Items": found.n,
                "Confidence": plain(found.confidence, "percent"),
                "Accuracy": plain(found.accuracy, "percent"),
                "ECE": plain(found.ece, "percent"),
                "Brier": plain(found.brier, "error"),
            }

    note = (
        "For answers with probabilities, when shown the series. Confidence is the mean probability of the option "
        "picked. ECE is the mean gap between confidence and accuracy over ten bins. Brier is not in percent."
    )
    return table("calibration", "Calibration", note, rows())


def usage(results: Results) -> list[Table]:
    def rows() -> Rows:
        for used in results.usage:
            yield {
                "Model": label(results, used.model),
                "Method": used.method,
                "Rendering": used.rendering,
                "Caption detail": used.detail if results.benefits else None,
                "Answers": used.answers,
                "Samples": used.samples if used.samples > 1 else None,
                "Tool calls": used.tool_calls or None,
                "Failed": used.failed or None,
                "Too long": used.too_long or None,
                "Cut off": used.cut or None,
                "Not asked": used.missing or None,
                "Tokens in": used.tokens_in or None,
                "Tokens out": used.tokens_out or None,
                "Cost": plain(used.cost, "error") if used.cost else None,
            }

    note = "A call that serves several items is counted once. Cost is at the price given for each call."
    return table("usage", "Method, tokens and cost", note, rows())
