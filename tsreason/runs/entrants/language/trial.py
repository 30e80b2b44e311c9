"""Whether a model is scored by letter or by the options' text, settled by trying both on easy questions.

A small model may know an answer and still say "B" to everything. The questions are the same for every run, and share
nothing with what is scored.
"""

from collections import Counter
from typing import Any

from tsreason.llm.protocol import Model, Reply, Request
from tsreason.options.evaluation import Style
from tsreason.progress import progress
from tsreason.records import Item, Question
from tsreason.records.targets.choice import ONE_LETTER
from tsreason.render.questions import Prompter

OPENING = "Answer:"
TEXT_MUST_LEAD_BY = 0.1  # letters let a model see all the options, so they are kept where it can use them


def scoring_request(prompter: Prompter, item: Item[Question], condition: str, by_text: bool) -> Request:
    prompt = prompter.prompt(item, condition, in_full=by_text)
    return Request(prompt, item.target.texts, opening=OPENING) if by_text else Request(prompt, item.target.labels)


def _choice(target: Question, reply: Reply, by_text: bool) -> Any:
    if reply.status != "ok" or reply.logprobs is None:
        return None
    return (target.read_likelihoods(reply.logprobs) if by_text else target.read_scored("", reply.logprobs))[0]


def hold(model: Model) -> dict[str, Any]:
    """The method that suits a model, with the figures behind it, as a run records them."""
    from tsreason.tasks.easy import easy_questions

    data = easy_questions()
    prompter, count = Prompter(data, Style()), len(data.items)
    asked = [(item, by_text) for by_text in (False, True) for item in data.items]
    right, letters = Counter[bool](), Counter[int]()
    with progress("Trying letters and text", len(asked)) as advance:
        for position, reply in model.ask([scoring_request(prompter, item, "series", how) for item, how in asked]):
            item, by_text = asked[position]
            choice = _choice(item.target, reply, by_text)
            right[by_text] += choice == item.target.answer
            if not by_text and choice is not None:
                letters[choice] += 1
            advance(1)
    by_letter, by_option, same = right[False] / count, right[True] / count, max(letters.values(), default=0) / count
    return {
        "chosen": "text" if same >= ONE_LETTER or by_option >= by_letter + TEXT_MUST_LEAD_BY else "logprob",
        "examples": count,
        "right by letter": round(by_letter, 3),
        "right by text": round(by_option, 3),
        "commonest letter": round(same, 3),
    }
