"""The ladder's gallery page: every kind at a few levels, with its readings, its answer and the observer's working."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from tsreason.io.files import write_text
from tsreason.progress import progress
from tsreason.records import Item, Question, Series
from tsreason.reporting.gallery import as_markdown, save_small
from tsreason.tasks.solver import worked_answer

COLUMNS = 3
MOST_WORKED = 2  # the highest level whose working is short enough to show


def _draw(series: Series, path: Path) -> None:
    rows = -(-len(series.channels) // COLUMNS)
    figure = Figure(figsize=(11, 1.15 * rows + 0.2), dpi=80, layout="constrained")
    for place, channel in enumerate(series.channels, start=1):
        axes = figure.add_subplot(rows, COLUMNS, place)
        axes.plot(range(1, len(channel.values) + 1), channel.values, linewidth=0.6, color="#0050b0")
        axes.set_title(f"{channel.name} ({channel.unit})", fontsize=9, loc="left", pad=2, parse_math=False)
        axes.tick_params(labelsize=7)
        axes.spines[["top", "right"]].set_visible(False)
    save_small(figure, path, colours=8)


def _quoted(text: str) -> str:
    return "  \n".join(f"> {as_markdown(line)}" for line in text.splitlines())


def _example(item: Item[Question], series: Series, folder: Path) -> Iterator[str]:
    level = item.traits.level or 0
    yield f"### Level {level}: {as_markdown(series.setting)}"
    if level:
        _draw(series, folder / (picture := f"gallery/ladder-{item.kind}-{level}.png"))
        yield f"![{as_markdown(series.setting)}]({picture})"
    else:
        rows = (f"{one.name}: {' '.join(f'{value:g}' for value in one.values)}" for one in series.channels)
        yield "  \n".join(map(as_markdown, rows))
    yield _quoted(f"{item.question}\n{item.target.instruction}")
    if level <= MOST_WORKED:
        yield from ("The observer's reply:", _quoted(worked_answer(item, [series])))
    else:
        yield "The answer: " + as_markdown(item.target.right_reply.replace("\n", "; "))


def write_ladder_gallery(folder: Path, examples: Sequence[tuple[Item[Question], Series]], command: str) -> None:
    paragraphs = ["# Gallery of the ladder", f"Made by `{command}`, from systems of the train split."]
    with progress("Drawing the ladder", len(examples)) as advance:
        for kind, task in dict.fromkeys((item.kind, item.task) for item, _ in examples):
            paragraphs.append(f"## `{kind}` ({task})")
            for item, series in (pair for pair in examples if pair[0].kind == kind):
                paragraphs += _example(item, series, folder)
                advance(1)
    write_text(folder / "gallery-ladder.md", "\n\n".join(paragraphs) + "\n")
