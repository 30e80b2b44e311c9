"""`gallery`: a page that shows what the generator makes."""

from pathlib import Path

from tsreason.api.generate import build_in_memory
from tsreason.options.generation import Sources
from tsreason.records import Item, Series
from tsreason.reporting.gallery import write_gallery
from tsreason.reporting.ladder.gallery import write_ladder_gallery
from tsreason.synth.plans import SIBLINGS
from tsreason.tasks.building import Design
from tsreason.tasks.designs import design_of

GALLERY_LEVELS = (0, 2, 8)


def gallery(out: str | Path, *, scenarios: Sources = None, series: int = 1000) -> Path:
    """Write `out/gallery.md`, `out/gallery-ladder.md` and their pictures, from that many freshly drawn series."""
    design = design_of(series=series, scenarios=scenarios)
    assert isinstance(design, Design)
    whole = build_in_memory(design)
    mechanism = {scenario.name: scenario.mechanism for scenario in design.scenarios}
    siblings = [one for one in whole.series if one.provenance.role == "sibling"]
    families: dict[str, list[Series]] = {}
    # Train comes first, so that the page gives away no test wording where it need not.
    for start in sorted(
        range(0, len(siblings), 4), key=lambda i: (siblings[i].provenance.split != "train", -len(siblings[i].values))
    ):
        families.setdefault(mechanism[siblings[start].provenance.scenario], siblings[start : start + 4])
    examples: dict[str, Item] = {}
    for item in sorted(whole.items, key=lambda item: item.traits.split != "train"):
        if item.task != "forecast":
            examples.setdefault(item.kind, item)
    command = f"tsreason gallery --out {Path(out).name} --series {series}"
    ladder = build_in_memory(design_of(levels=GALLERY_LEVELS, sets=1, split="train"))
    write_ladder_gallery(Path(out), list(zip(ladder.items, ladder.series, strict=True))[::SIBLINGS], command)
    return write_gallery(Path(out), families, examples, whole.tried, whole.dropped, command)
