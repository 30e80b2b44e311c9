"""All that a command says of how its models are asked."""

from dataclasses import dataclass, field

from tsreason.options.evaluation import Asking, Tools
from tsreason.render.questions import Prompter
from tsreason.runs.processes import Processes
from tsreason.sandbox.interpreter import Interpreter


@dataclass(frozen=True)
class Setup:
    prompter: Prompter
    asking: Asking = field(default_factory=Asking)
    tools: Tools = field(default_factory=Tools)
    interpreter: Interpreter | None = None  # if code is to be run
    processes: Processes | None = None
    forecasts: bool = True  # they are the same under every rendering and method, so one row of a model makes them
