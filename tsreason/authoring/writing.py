"""Asking a model for scenarios, a round at a time, and keeping each reply so that a stopped run goes on."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from tsreason.authoring.drafts import read_draft, read_variant
from tsreason.authoring.vetting import Accepted, vet, vet_variant
from tsreason.errors import RunError
from tsreason.io.files import write_text
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.records import Prompt
from tsreason.render.templates import render
from tsreason.sandbox.process import Rejected
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.plans import SIBLINGS
from tsreason.synth.wording import capital

SHOWN = 20  # earlier scenarios in each prompt
ROUND = 8  # calls made together; each round sees what the earlier ones wrote


@dataclass
class Workshop:
    """One authoring run. `request` is the pattern for every call."""

    model: Model
    request: Request
    folder: Path
    seed: int
    length: int
    accepted: list[Accepted] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    rejected_variants: Counter[str] = field(default_factory=Counter)
    verdicts: dict[str, str] = field(default_factory=dict)  # by the name of the stored reply

    def write(self, attempts: int, advance: Callable[[float], None]) -> None:
        self.model.join_run(self.folder, map(_stored, self.folder.glob("[0-9]*.json")))
        for first in range(0, attempts, ROUND):
            numbers = range(first, min(first + ROUND, attempts))
            self._variants(self._scenarios(numbers))
            advance(len(numbers))

    def _ask(self, step: str, prompts: dict[int, str]) -> dict[int, Reply]:
        paths = {number: self.folder / f"{number:06}-{step}.json" for number in prompts}
        waiting = [number for number, path in paths.items() if not path.exists()]
        requests = [
            replace(self.request, prompt=Prompt.of("", prompts[number]), sample=self.seed * 10**6 + number)
            for number in waiting
        ]
        failures = []
        for position, reply in self.model.ask(requests) if requests else ():
            number = waiting[position]
            if reply.status in ("failed", "too_long"):
                failures.append(reply.text)
            else:
                write_text(paths[number], json.dumps({"prompt": prompts[number], "reply": asdict(reply)}, indent=1))
        if unanswered := sum(not path.exists() for path in paths.values()):
            why = failures[0] if failures else "the model stopped"
            raise RunError(f"{unanswered} calls got no reply ({why}). Run the same command again to go on.")
        return {number: _stored(path) for number, path in paths.items()}

    def _shown(self, random: np.random.Generator) -> list[str]:
        """Accepted scenarios, made up to twenty from the catalogue's train split."""
        own = [self.accepted[i].draft.summary for i in random.permutation(len(self.accepted))[:SHOWN]]
        train = [scenario for scenario in bundled_catalogue() if scenario.split == "train"]
        others = [train[i] for i in random.permutation(len(train))[: SHOWN - len(own)]]
        return own + [capital(f"{scenario.setting}, when {scenario.causes[0].text}.") for scenario in others]

    def _scenarios(self, numbers: Sequence[int]) -> dict[int, int]:
        """Returns where each accepted attempt stands in `accepted`."""
        randoms = {n: np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(n,))) for n in numbers}
        shown = {number: self._shown(random) for number, random in randoms.items()}
        prompts = {n: render("author/scenario.j2", earlier=shown[n], length=self.length) for n in numbers}
        places = {}
        for number, reply in self._ask("scenario", prompts).items():
            seeds = randoms[number].integers(2**32, size=SIBLINGS).tolist()
            try:
                self.accepted.append(vet(read_draft(_whole(reply)), seeds, self.accepted, shown[number]))
                places[number], verdict = len(self.accepted) - 1, "accepted"
            except Rejected as rejection:
                self.rejected[rejection.reason] += 1
                verdict = str(rejection)
            self.verdicts[f"{number:06}-scenario"] = verdict
        return places

    def _variants(self, places: dict[int, int]) -> None:
        drafts = {number: self.accepted[place].draft for number, place in places.items()}
        prompts = {n: render("author/whatif.j2", description=d.description, code=d.code) for n, d in drafts.items()}
        for number, reply in self._ask("whatif", prompts).items():
            accepted, verdict = self.accepted[places[number]], "accepted"
            try:
                change, code = read_variant(_whole(reply))
                twins = vet_variant(accepted, code)
                self.accepted[places[number]] = replace(accepted, change=change, variant=code, twins=twins)
            except Rejected as rejection:
                self.rejected_variants[rejection.reason] += 1
                verdict = str(rejection)
            self.verdicts[f"{number:06}-whatif"] = verdict


def _stored(path: Path) -> Reply:
    return Reply(**json.loads(path.read_bytes())["reply"])


def _whole(reply: Reply) -> str:
    if reply.status == "cut":
        raise Rejected("cut off")
    return reply.text
