"""`tsreason train`: the group that each trainable model adds its command to."""

import typer

from tsreason.cli.app import app

train_app = typer.Typer(help="Train or fine-tune a forecaster.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(train_app, name="train")
