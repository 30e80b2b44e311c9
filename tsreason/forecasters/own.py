"""A user's own object as a forecaster."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.llm.identity import identity_of
from tsreason.records import DECILES, Floats, History


class OwnForecaster(BaseForecaster):
    """Its user may declare `reads_captions`, `uses_covariates` and, if it has yet to be trained, `fitted = False`."""

    def __init__(self, inner: Any) -> None:
        self.inner, self.fitted = inner, getattr(inner, "fitted", True)
        self.can = Abilities(
            reads_captions=getattr(inner, "reads_captions", True),
            uses_covariates=getattr(inner, "uses_covariates", False),
            trains=not self.fitted,
        )

    def identity(self) -> dict[str, Any]:
        return identity_of(self.inner)

    def _given(self, histories: Sequence[History]) -> tuple[list[Any], dict[str, Any]]:
        """Copies, since a view of the history would let a model reach, or change, the values after it."""
        import pandas as pd

        plain = [
            one.values.copy() if one.index is None else pd.Series(one.values, one.index, name=one.id, copy=True)
            for one in histories
        ]
        return plain, {"covariates": [one.covariates for one in histories]} if self.can.uses_covariates else {}

    def fit(self, histories: Sequence[History], horizon: int) -> None:
        plain, more = self._given(histories)
        try:
            signature(self.inner.fit).bind(plain, horizon, **more)
        except (AttributeError, TypeError) as error:
            needed = ", ".join(["histories", "horizon", *more])
            raise InputError(f"{type(self.inner).__name__} is not fitted, so it needs fit({needed}).") from error
        self.inner.fit(plain, horizon, **more)
        self.fitted = True

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        for one in histories if self.can.uses_covariates else ():
            if one.covariates.known is not None and len(one.covariates.known) < len(one.values) + horizon:
                raise InputError(
                    f"The known covariates of series {one.id!r} must cover the {horizon:,} steps to forecast. "
                    "Add rows for them, with the target empty."
                )
        plain, more = self._given(histories)
        if any(captions := [one.caption for one in histories]):
            more["captions"] = captions
        found = self.inner.predict(plain, horizon, **more)
        quantiles = np.asarray(getattr(found, "quantiles", found), dtype=np.float64)
        if quantiles.shape != (shape := (len(histories), horizon, len(DECILES))):
            name = type(self.inner).__name__
            raise InputError(f"{name}.predict must return deciles shaped {shape}, not {quantiles.shape}.")
        return quantiles
