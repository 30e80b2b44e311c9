"""The small frozen types that every layer shares. Each sort of target is imported from its own file in `targets`."""

from tsreason.records.answers import Answer, Run, Status
from tsreason.records.forecasts import DECILES, Effect, Forecast, History
from tsreason.records.items import TASKS, Dataset, Item, Traits
from tsreason.records.messages import Prompt
from tsreason.records.series import SPLITS, Channel, Covariates, Floats, Provenance, Series, Texts
