"""How a language model is asked a question: by letter, by the options' text, or in writing, once or several times."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from tsreason.errors import InputError, tell
from tsreason.llm.protocol import Request
from tsreason.records import ForecastTarget, Item, Question
from tsreason.runs.entrants.language import code_tool
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.language.speaker import DIRECT_TOKENS, REASONING_TOKENS, Speaker
from tsreason.runs.entrants.language.trial import OPENING, scoring_request
from tsreason.runs.plans import Job, request_key, sample_keys
from tsreason.runs.settings import FIRST_LIMIT, METHOD_WORDS, SAMPLES, TOOLS, TRIAL, Settings, first_limit, method_of

# The room for an answer that a local model gives at once: over twice what the longest right one takes.
ANSWER_TOKENS, ANSWER_TOKENS_A_LEVEL = 48, 112
SAMPLING_TEMPERATURE = 1.0  # of a local model's samples, unless the user sets one


class Questions:
    def __init__(self, name: str, speaker: Speaker, setup: Setup, stored: Settings | None) -> None:
        """`stored` are the model's settings in the run that it resumes, if any."""
        self._name, self._speaker, self._setup, self._stored = name, speaker, setup, stored
        self._prompter, self._backend = setup.prompter, speaker.backend
        self._items = list(setup.prompter.data.having(Question).values())
        self._first_limit = self._backend.max_tokens if stored is None else first_limit(stored)
        self._is_scored = setup.asking.method in ("logprob", "text")
        self.samples = 1 if self._is_scored or not self._items else setup.asking.samples or 1
        self.tool_turns = setup.tools.tool_turns if setup.tools.tools else 0
        self._refuse_clashes()

    def _refuse_clashes(self) -> None:
        method, samples = self._setup.asking.method, self._setup.asking.samples or 1
        must_write = {
            "--reasoning": self._prompter.style.reasoning,
            "--tools": self.tool_turns,
            "--samples": samples > 1 and not self._prompter.data.having(ForecastTarget),
        }
        for flag in (flag for flag, is_given in must_write.items() if is_given and self._is_scored):
            raise InputError(f"{flag} needs the model to write, so it cannot go with --method {method}.")
        if method == "text" and not self._speaker.scores_texts:
            raise InputError(
                f"--method text needs a text's likelihood, which {self._name} cannot give. hf: models can."
            )
        if self.samples > 1 and self._backend.temperature == 0 and self._speaker.is_local:
            raise InputError("At --temperature 0 all --samples would be the same. Leave one of the two out.")
        if self._items and samples > self.samples:
            tell([f"Under --method {method}, {self._name} answers each question once. --samples is for its forecasts."])

    @cached_property
    def _writes(self) -> bool:
        if method := self._setup.asking.method:
            return method == "generate"
        needs_to = self._prompter.style.reasoning or self._backend.thinking or self.tool_turns or self.samples > 1
        return bool(needs_to) or not self._speaker.is_local

    def _needs_trial(self) -> bool:
        """A user's template may be written for letters."""
        has_choices = any(item.target.texts for item in self._items)
        is_open = self._setup.asking.method is None and not self._prompter.style.template
        return is_open and has_choices and self._speaker.scores_texts and not self._setup.asking.dry_run

    @cached_property
    def _choice(self) -> tuple[str, Any]:
        """The method, and the trial that chose it, if one did. A run that is resumed keeps to its method."""
        if self._writes:
            return "generate", None
        stated, stored = self._setup.asking.method, self._stored or {}
        if (earlier := method_of(stored)) in ("logprob", "text") and stated in (None, earlier):
            return earlier, stored.get(TRIAL)
        if not self._needs_trial():
            return stated or "logprob", None
        found = self._speaker.trial
        if self._setup.processes:  # rounding may differ between them, and they must plan alike
            found = self._setup.processes.gather(found)[0]
        return found["chosen"], found

    @cached_property
    def _temperature(self) -> float | None:
        if self._backend.temperature is None and self.samples > 1 and self._speaker.is_local:
            return SAMPLING_TEMPERATURE
        return self._backend.temperature

    @cached_property
    def _thinks(self) -> bool:
        return bool(self._prompter.style.reasoning or self.tool_turns or self._speaker.may_think)

    def _answers_at_once(self, item: Item[Question]) -> bool:
        """For our own open questions, this stands in for scoring: with no working, a model cannot run out of room."""
        is_ours = item.traits.level is not None or (item.traits.matched and not item.target.labels)
        is_told_to_write = self._setup.asking.method == "generate" or (self._backend.thinking and not self._is_scored)
        return is_ours and self._speaker.is_local and not is_told_to_write and not self._thinks

    def _in_words(self) -> str:
        style, words = self._prompter.style, [METHOD_WORDS[self._choice[0]]]
        at_once = [item for item in self._items if self._answers_at_once(item)]
        others = [item for item in self._items if not self._answers_at_once(item)]
        if at_once:
            where = "on the ladder" if all(item.traits.level is not None for item in at_once) else "where it is open"
            words = [*words, f"the answer at once {where}"] if others else ["the answer at once"]
        if not self._writes and not all(item.target.labels for item in others):
            words.append("generation for open questions")
        words += ["with reasoning"] * style.reasoning + ["with Python"] * bool(self.tool_turns)
        return ", ".join(words + [f"{style.shots}-shot"] * bool(style.shots))

    def settings(self) -> dict[str, Any]:
        optional = {
            TRIAL: self._choice[1],
            SAMPLES: self.samples if self.samples > 1 else None,
            TOOLS: vars(self._setup.tools) if self.tool_turns else None,
            "max_tokens": self._backend.max_tokens,
            "temperature": self._temperature,
        }
        settings = {"method": self._in_words(), **self._prompter.settings()}
        settings |= {name: value for name, value in optional.items() if value is not None}
        return settings | ({FIRST_LIMIT: self._first_limit} if self._first_limit != self._backend.max_tokens else {})

    def _limit(self, chosen: int | None) -> int:
        return chosen or (REASONING_TOKENS if self._thinks else DIRECT_TOKENS)

    def _writing_request(self, item: Item[Question], condition: str) -> Request:
        """A base model is stopped at the end of its line. On the ladder an answer may have several, so at a gap."""
        level, speaker = item.traits.level, self._speaker
        is_base = not self._thinks and speaker.is_local and not speaker.model.ends_its_turn
        request = Request(
            self._prompter.prompt(item, condition, tool_turns=self.tool_turns),
            max_tokens=self._limit(self._first_limit),
            temperature=self._temperature,
            stop_after=("\n" if level is None else "\n\n", 1) if is_base else None,
            tools=(code_tool.declaration(self._setup.tools),) if self.tool_turns else (),
        )
        if self._answers_at_once(item):
            return replace(request, max_tokens=ANSWER_TOKENS + ANSWER_TOKENS_A_LEVEL * (level or 0), opening=OPENING)
        return request

    def job(self, item: Item[Question], condition: str) -> Job:
        if self._writes or not item.target.labels:
            request = self._writing_request(item, condition)
        else:
            request = scoring_request(self._prompter, item, condition, by_text=self._choice[0] == "text")
        return Job(item, condition, request_key(request), (request,))

    def calls(self, job: Job) -> dict[str, Request]:
        """The first turn of each sample, by key, with the token limit of this command, which no key depends on."""
        (request,) = job.requests
        if not (request.labels or request.opening):
            request = replace(request, max_tokens=self._limit(self._backend.max_tokens))
        keys = sample_keys(job.key, self.samples)
        return {key: replace(request, sample=sample) if sample else request for sample, key in enumerate(keys)}
