"""`tsreason export` and `tsreason gallery`: a dataset's content in other forms."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from tsreason.cli import run_options as shared
from tsreason.cli.app import app, commas
from tsreason.errors import InputError, require_known


@app.command()
def export(
    out: Annotated[Path, Option(help="The folder for <split>.jsonl and images, or a new one for lm-eval's tasks.")],
    data: shared.Data = None,
    split: Annotated[
        str | None, Option(help="Default: train, since training on test spoils the suites. For lm-eval: every split.")
    ] = None,
    tasks: Annotated[str | None, Option(help="Any of caption,etiology,qa,whatif.")] = None,
    rendering: Annotated[str, Option(help="values, rows, digits, plot or both.")] = "values",
    format: Annotated[str, Option(help="chat or lm-eval.")] = "chat",
    suite: Annotated[str | None, Option(help="lm-eval: a suite, in place of --data.")] = None,
    conditions: Annotated[str | None, Option(help="lm-eval: any of series,blind,caption,shuffled.")] = None,
    limit: Annotated[int | None, Option(help="lm-eval: at most this many items, in whole sets.")] = None,
) -> None:
    """Write chat examples with worked answers, for fine-tuning, or tasks for lm-eval."""
    require_known("format", format, ("chat", "lm-eval"))
    if format == "lm-eval":
        from tsreason.integrations import lm_eval

        chosen: dict[str, Any] = {"tasks": commas(tasks), "conditions": commas(conditions), "limit": limit}
        groups = lm_eval.export(data, out, suite=suite, split=split, rendering=rendering, **chosen)
        print(f"Wrote {out}. Give lm-eval: --include_path {out} --tasks {','.join(groups)}")
        return
    if data is None or (suite, conditions, limit) != (None, None, None):
        raise InputError("Chat examples need --data. --suite, --conditions and --limit go with --format lm-eval.")
    from tsreason.api.export import export

    print(f"Wrote {export(data, out, split=split or 'train', tasks=commas(tasks), rendering=rendering)}.")


@app.command()
def gallery(
    out: Annotated[Path, Option(help="The folder for gallery.md and its pictures.")],
    scenarios: Annotated[list[str] | None, Option(help="A YAML file or folder of your own.")] = None,
    series: Annotated[int, Option(help="How many to draw, for the shares of sets dropped.")] = 1000,
) -> None:
    """Write a page that shows every mechanism and question kind."""
    from tsreason.api.gallery import gallery

    print(f"Wrote {gallery(out, scenarios=scenarios, series=series)}.")
