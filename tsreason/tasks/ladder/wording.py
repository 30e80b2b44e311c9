"""What several kinds say alike. The laws of a network and of a response come in words, and for the observer."""

from collections.abc import Sequence

from tsreason.synth.systems import network, response
from tsreason.synth.systems.catalogue import Network
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.kind import Query


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]


def a(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeio' else 'a'} {noun}"


def paragraphs(*parts: str) -> str:
    """A question's lines, without those that its level leaves empty."""
    return "\n".join(part.strip() for part in parts if part.strip())


def roughness(level: Level) -> str:
    return "The noise has occasional large jumps, and NaN marks a missing reading." * level.is_rough


def network_laws(system: Network, level: Level) -> tuple[str, Query]:
    part, reach, keeps = system.part, network.longest_delay(level), level.number > 2
    hidden_cause = (
        f"One thing is not recorded: {system.hidden}. It wanders, and pushes every {part} the same way, some more than "
        f"others, and each after a fixed delay of 0 to {network.HIDDEN_DELAY} steps."
    )
    loops = f" There may be loops, in which {a(part)} drives one that drives it."
    text = paragraphs(
        f"{system.spread} Where one {part} drives another, a fixed share of its departure from its usual level is "
        f"added to the other after a fixed delay of 1 to {reach} steps. Each {part} also has random ups and downs of "
        + ("its own, and keeps a fixed share of its own last departure." if keeps else "its own."),
        hidden_cause * level.is_subtle + loops * level.is_entangled,
        f"{a(part).capitalize()}'s own ups and downs include occasional large jumps, which spread too. "
        "NaN marks a missing reading." * level.is_rough,
    )
    hidden = network.HIDDEN_DELAY if level.is_subtle else None
    return text, {"longest_delay": reach, "keeps": keeps, "jumps": level.is_rough, "hidden": hidden}


def network_map(layout: network.Layout, links: Sequence[network.Link] | None) -> tuple[str, Query]:
    """What a question about events says of who drives whom: always the sources, and at low levels every link."""
    names = layout.names
    sources = [names[part] for part in layout.sources]
    if links is None:
        text = f"Nothing drives {listed(sources, 'or')}. For the rest, who drives whom is not documented."
        return text, {"sources": sources}
    known = [[names[link.source], names[link.target], link.delay] for link in links]
    told = [f"{source} drives {target} with a delay of {delay}" for source, target, delay in known]
    return f"The links are: {'; '.join(told)}.", {"sources": sources, "links": known}


def response_laws(layout: response.Layout) -> tuple[str, Query]:
    system, level = layout.system, layout.level
    output, names = system.output, listed([one.name for one in layout.inputs])
    baseline = (
        f"a baseline, which is a straight-line trend plus a sine wave with a period of {layout.period} steps"
        if layout.period
        else "a constant baseline"
    )
    lingering = (
        f"Each {system.input} acts after a delay of its own, 0 to {layout.longest_delay} steps, and its effect "
        "lingers: it works through a stock, which at each step is a weighted average of the stock before and the "
        "delayed input, with weights of its own. Before step 1, each had long been at its first value. "
    )
    if layout.saturates:
        size = "Returns diminish: the effect is in proportion to the stock divided by (the stock plus a constant), "
        size += f"and each {system.input} has its own constant."
    elif layout.lingers:
        size = "The effect is in proportion to the stock."
    else:
        size = f"Each {system.input} acts at once, in proportion to its value at that step."
    text = paragraphs(
        f"The readings of {output} are the sum of {baseline}, the effect of {names}, and some noise.",
        lingering * layout.lingers + size,
        f"The noise is mostly {system.hidden}, which is not recorded and changes slowly. The inputs react to it: "
        "they tend to be higher a step after it was high." * level.is_entangled,
        roughness(level),
    )
    facts = {"lingers": layout.lingers, "saturates": layout.saturates, "hidden": level.is_entangled}
    return text, {"output": output, "longest_delay": layout.longest_delay, "period": layout.period, **facts}
