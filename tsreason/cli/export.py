"""The commands that write items out for use elsewhere: `prompts`, `export` and `quiz`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import tsreason
from tsreason.cli.app import command
from tsreason.errors import InputError, require_known
from tsreason.options.evaluation import NOT_IN_A_PROMPT, NOT_IN_AN_EXPORT, Asking, Selection, Style


@command("prompts", Selection, Style, Asking, without=NOT_IN_A_PROMPT)
def prompts(out: Annotated[Path, Option(help="The JSON Lines file to write.")], **options: Any) -> None:
    """Write the exact prompts, with their answers, one row for each item and condition."""
    print(f"Wrote {tsreason.prompts(out=out, **options):,} prompts to {out}.")


@command("export", Selection, Style, Asking, without=NOT_IN_AN_EXPORT)
def export(
    out: Annotated[Path, Option(help="The folder for <split>.jsonl and images, or a new one for lm-eval's tasks.")],
    format: Annotated[str, Option(help="chat or lm-eval.")] = "chat",
    **options: Any,
) -> None:
    """Write chat examples with worked answers, for fine-tuning, or tasks for lm-eval.

    Chat examples come from the train split unless you name another. Their tasks are caption,etiology,qa,whatif.
    """
    require_known("format", format, ("chat", "lm-eval"))
    if format == "lm-eval":
        from tsreason.integrations import lm_eval

        groups = lm_eval.export(out=out, **options)
        print(f"Wrote {out}. Give lm-eval: --include_path {out} --tasks {','.join(groups)}")
    elif "conditions" in options:
        raise InputError("--conditions goes with --format lm-eval.")
    else:
        print(f"Wrote {tsreason.export(out=out, **options)}.")


@command("quiz", Selection)
def quiz(
    out: Annotated[Path, Option(help="The HTML file to write.")] = Path("quiz.html"),
    seed: Annotated[int, Option(help="Decides which items are drawn.")] = 0,
    **options: Any,
) -> None:
    """Write a page of plotted questions for a person to answer, as a human baseline. The default --limit is 40."""
    path = tsreason.quiz(out=out, seed=seed, **options)
    print(f"Wrote {path}. Score the file saved from it with: tsreason report RUN tsreason-answers.json")
