"""The small frozen types that every layer shares."""

from tsreason.records.answers import Answer, Run, Status, ToolTurn
from tsreason.records.forecasts import DECILES, Effect, Forecast, History, SimulatedEffect
from tsreason.records.items import TASKS, Dataset, Item, Traits
from tsreason.records.messages import Echo, Image, Message, Prompt, Readings, ToolCall, ToolResult
from tsreason.records.series import SPLITS, Channel, Covariates, Floats, Provenance, Series, Texts
from tsreason.records.targets.forecast import DETAILS, WITHOUT_VALUES, ForecastTarget
from tsreason.records.targets.target import Question
