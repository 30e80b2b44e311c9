"""The gallery page: a family for each mechanism, and an example of each question kind."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from tsreason import timeline
from tsreason.io.files import replacing, write_text
from tsreason.progress import progress
from tsreason.records import Item, Series
from tsreason.synth.mechanism import mechanisms


def as_markdown(text: str) -> str:
    """Markdown that shows `text` as it stands."""
    return re.sub(r"([\\`*_\[\]<>|#&$])", r"\\\1", " ".join(text.split()))


def save_small(figure: Figure, path: Path, colours: int = 24) -> None:
    with replacing(path) as draft:
        figure.savefig(draft)
        with Image.open(draft) as image:
            small = image.convert("RGB").quantize(colours)
        small.save(draft, optimize=True)


def _draw(family: Sequence[Series], path: Path) -> None:
    figure = Figure(figsize=(11, 3.2), dpi=80)
    for axes, series in zip(figure.subplots(2, 2, sharex=True, sharey=True).flat, family, strict=True):
        last = len(series.values) - 1
        axes.plot(series.values, linewidth=0.9, color="#0050b0")
        axes.set_title(series.texts.title, fontsize=9, loc="left", pad=3, parse_math=False)
        ticks = [0, last // 2, last]
        axes.set_xticks(ticks, [timeline.label(series.start, series.freq, tick).replace(" ", "\n") for tick in ticks])
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    figure.subplots_adjust(0.06, 0.13, 0.97, 0.93, 0.16, 0.3)
    save_small(figure, path)


def write_gallery(
    folder: Path,
    families: Mapping[str, Sequence[Series]],
    examples: Mapping[str, Item],
    tried: Counter[str],
    dropped: Counter[str],
    command: str,
) -> Path:
    """`families` is by mechanism, and `examples` and the counts of sets are by question kind."""
    lines = [
        "# Gallery",
        "",
        f"Made by `{command}`. [The ladder has its own page.](gallery-ladder.md)",
        "",
        "## Question kinds",
        "",
    ]
    lines += [
        "A set is dropped when the siblings' answers do not lie clearly apart, or the solver misses one of the four.",
        "Kinds with a tag have a shortcut and are reported apart. The right option is in bold.",
    ]
    for task in dict.fromkeys(item.task for item in examples.values()):
        lines += ["", f"### {task}", "", "| Kind | Skill | Sets dropped | Example |", "|---|---|---|---|"]
        for item in sorted(
            (one for one in examples.values() if one.task == task), key=lambda one: (one.traits.skill, one.kind)
        ):
            options = [
                f"**{as_markdown(text)}**" if at == item.target.answer else as_markdown(text)
                for at, text in enumerate(item.target.options)
            ]
            name = " ".join([f"`{item.kind}`", *(f"({tag})" for tag in item.traits.tags)])
            share = f"{dropped[item.kind] / tried[item.kind]:.1%} of {tried[item.kind]}"
            lines.append(
                f"| {name} | {item.traits.skill} | {share} | {as_markdown(item.question)} {' / '.join(options)} |"
            )
    lines += ["", "## Mechanisms", "", "Each picture is one family. The caption is that of its first sibling."]
    with progress("Drawing the gallery", len(families)) as advance:
        for name, family in sorted(families.items()):
            picture = f"gallery/{re.sub(r'[^a-z0-9]+', '-', name)}.png"
            _draw(family, folder / picture)
            lines += ["", f"### {as_markdown(name)}", "", as_markdown(mechanisms()[name].summary), ""]
            lines += [
                f"![{as_markdown(family[0].setting)}]({picture})",
                "",
                f"> {as_markdown(family[0].texts.caption)}",
            ]
            advance(1)
    write_text(folder / "gallery.md", "\n".join(lines) + "\n")
    return folder / "gallery.md"
