"""The Temporal Fusion Transformer (Lim et al., 2021).

Every input is a float. A category is its code, with 0 for one never seen. A missing number is NaN.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tsreason.forecasters.supervised.layers import DecileHead, Dropout, standardise

# In units of the series' own variance. A flat window, such as weeks with no sales, can still be followed by a jump.
VARIANCE_FLOOR = 1e-3
# The share of windows in which training hides a category, so that the embedding for an unseen one is learnt too.
HIDDEN_CATEGORIES = 0.02
# A fixed part of the gain and bias that set the selection weights. It lets them part within a few hundred steps.
SELECTION_GAIN = 5


class Weights(NamedTuple):
    """What the network attended to. Each last axis sums to one."""

    static: Tensor  # (batch, static variables)
    past: Tensor  # (batch, context, the target and the observed and known variables)
    future: Tensor  # (batch, horizon, known variables)
    attention: Tensor  # (batch, horizon, context + horizon), the mean over the heads


class Gate(nn.Module):
    """Dropout, a gated linear unit, the skip connection and layer normalisation."""

    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.value = nn.Linear(inputs, outputs)
        self.gate = nn.Linear(inputs, outputs)
        self.norm = nn.LayerNorm(outputs, eps=1e-3)

    def forward(self, values: Tensor, skip: Tensor) -> Tensor:
        values = self.dropout(values)
        # On a matrix, since a linear layer's output for more axes is a view, and changing that in place costs a copy.
        flat = values.flatten(0, -2)
        gated = torch.addcmul(skip.flatten(0, -2), self.value(flat), self.gate(flat).sigmoid_())
        return self.norm(gated).view(skip.shape)


class GatedResidual(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width)
        self.gate = Gate(width, width, dropout)

    def forward(self, values: Tensor, context: Tensor | None = None) -> Tensor:
        """`context` has been through its own linear map already."""
        hidden = self.first(values)
        return self.gate(self.second(F.elu(hidden if context is None else hidden + context)), values)

    def of_numbers(self, line: Tensor, table: Tensor) -> Tensor:
        """The output for `line @ table`, with the first layer applied to the table's three rows."""
        hidden = torch.addmm(self.first.bias, line, table @ self.first.weight.T)
        return self.gate(self.second(F.elu(hidden, inplace=True)), line @ table)


class Embedding(nn.Module):
    """One variable's vector: a row of the table for a category; for a number, a line with a point for "missing"."""

    def __init__(self, categories: int, width: int) -> None:
        super().__init__()
        self.categories = categories
        table = torch.randn(categories or 3, width) * 0.5
        table[0] = 0  # an unseen category starts at the centre, and a missing number at the mean
        self.table = nn.Parameter(table)


def _line(values: Tensor) -> Tensor:
    """The coefficients (..., 3) of a number's table."""
    return torch.stack([values.isnan().to(values.dtype), values.nan_to_num(), torch.ones_like(values)], -1)


def _distinct(column: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct values, with infinity for NaN, and each one's place among them. NumPy sorts several times faster."""
    column = column.nan_to_num(math.inf)
    if column.device.type != "cpu":
        return column.unique(return_inverse=True)
    distinct, places = np.unique(column.numpy(), return_inverse=True)
    return torch.from_numpy(distinct), torch.from_numpy(places)


class Selection(nn.Module):
    """Variable selection: a network for each variable, and one over all of them that weighs their outputs.

    Two rearrangements leave the result as it is and save most of the work. A variable's own network runs once for
    each distinct value in the batch. The weighing network's first layer is applied to the embedding tables, since it
    is linear, and the embedded inputs are never built.
    """

    def __init__(self, variables: int, width: int, dropout: float) -> None:
        super().__init__()
        self.own = nn.ModuleList(GatedResidual(width, dropout) for _ in range(variables))
        bound = (variables * width) ** -0.5
        # The weighing network's first layer and its skip connection, side by side.
        self.joint = nn.Parameter(torch.empty(variables, width, width + variables).uniform_(-bound, bound))
        self.joint_bias = nn.Parameter(torch.zeros(width + variables))
        self.context = nn.Linear(width, width, bias=False)
        self.second = nn.Linear(width, width)
        self.gate = Gate(width, variables, dropout)
        # Weights that start out swinging with the inputs learn to carry one variable's signal through the others'
        # vectors, and then no longer say which variable matters. So they start almost even.
        nn.init.constant_(self.gate.norm.weight, 0.1 / SELECTION_GAIN)

    def forward(self, inputs: Tensor, embeddings: Sequence[Embedding], context: Tensor) -> tuple[Tensor, Tensor]:
        """Inputs (batch, steps, variables) and context (batch, width) to (batch, steps, width) and the weights."""
        columns = inputs.flatten(0, 1).T.contiguous()
        outputs, places, coefficients, tables = [], [], [], []
        joint: Tensor = self.joint_bias
        rows = 0
        for column, embedding, own, first in zip(columns, embeddings, self.own, self.joint, strict=True):
            assert isinstance(own, GatedResidual)
            distinct, place = _distinct(column)
            if embedding.categories:
                table = embedding.table.index_select(0, distinct.long())
                outputs.append(own(table))
                if len(distinct) > table.shape[1]:
                    joint = joint + (table @ first).index_select(0, place)
                else:  # with few categories, a product is faster than a look-up, above all backwards
                    coefficients.append(column[:, None].eq(distinct).float())
                    tables.append(table @ first)
            else:
                outputs.append(own.of_numbers(_line(distinct.nan_to_num(posinf=math.nan)), embedding.table))
                coefficients.append(_line(column))
                tables.append(embedding.table @ first)
            places.append(place + rows)
            rows += len(distinct)
        if tables:
            joint = joint + torch.cat(coefficients, 1) @ torch.cat(tables)
        hidden, skip = joint.unflatten(0, inputs.shape[:2]).split([self.second.in_features, len(columns)], -1)
        hidden = hidden + self.context(context)[:, None]
        weights = (SELECTION_GAIN * self.gate(self.second(F.elu(hidden)), skip).float()).softmax(-1)
        selected = F.embedding_bag(
            torch.stack(places, 1), torch.cat(outputs).float(), mode="sum", per_sample_weights=weights.flatten(0, 1)
        )
        return selected.unflatten(0, inputs.shape[:2]), weights


class Attention(nn.Module):
    """Masked attention whose heads share their values, so that the heads' mean weights can be read."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width // heads, bias=False)
        self.out = nn.Linear(width // heads, width, bias=False)
        # Glorot's scale for each head, as in the paper's code. At torch's smaller one, attention stays almost even.
        for layer in (self.query, self.key, self.value):
            nn.init.normal_(layer.weight, std=math.sqrt(2 / (width + width // heads)))

    def forward(self, steps: Tensor, horizon: int) -> tuple[Tensor, Tensor]:
        """Of (batch, steps, width), only the last `horizon` steps ask, since no other output is used."""
        query = self.query(steps[:, -horizon:]).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        key = self.key(steps).unflatten(-1, (self.heads, -1)).permute(0, 2, 3, 1)
        later = steps.new_full((horizon, steps.shape[1]), -math.inf).triu(steps.shape[1] - horizon + 1)
        scores = (query * query.shape[-1] ** -0.5) @ key
        weights = scores.add_(later).softmax(-1).sum(1) / self.heads  # a mean would copy its gradient for each head
        return self.out(weights @ self.value(steps)), weights


class TFTNetwork(nn.Module):
    """`static`, `observed` and `known` give each variable's number of codes, or 0 for a continuous one."""

    def __init__(
        self,
        *,
        static: Sequence[int],
        observed: Sequence[int],
        known: Sequence[int],
        width: int,
        heads: int,
        dropout: float,
        scale_windows: bool = True,
    ) -> None:
        super().__init__()
        self.scale_windows = scale_windows
        self.static = nn.ModuleList(Embedding(size, width) for size in static)
        self.temporal = nn.ModuleList(Embedding(size, width) for size in (0, *observed, *known))
        self.select_static = Selection(len(static), width, dropout)
        self.select_past = Selection(len(self.temporal), width, dropout)
        self.select_future = Selection(len(known), width, dropout)
        # For variable selection, enrichment, and the encoder's hidden and cell states.
        self.contexts = nn.ModuleList(GatedResidual(width, dropout) for _ in range(4))
        self.encoder = nn.LSTM(width, width, batch_first=True)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.after_lstm = Gate(width, width, dropout)
        self.enrichment_context = nn.Linear(width, width, bias=False)
        self.enrichment = GatedResidual(width, dropout)
        self.attention = Attention(width, heads)
        self.after_attention = Gate(width, width, dropout)
        self.feed_forward = GatedResidual(width, dropout)
        self.after_feed_forward = Gate(width, width, 0.0)
        self.head = DecileHead(width, 1)

    def forward(self, target: Tensor, observed: Tensor, known: Tensor, static: Tensor) -> tuple[Tensor, Weights]:
        """Deciles (batch, horizon, 1, 9) from target (batch, context, 1), observed (batch, context, variables),
        known (batch, context + horizon, variables) and static (batch, variables)."""
        context, horizon = target.shape[1], known.shape[1] - target.shape[1]
        scaled, mean, deviation = standardise(target, VARIANCE_FLOOR)
        if not self.scale_windows:  # a volatile window then looks volatile, which regime detection needs
            scaled, deviation = target - mean, torch.ones_like(deviation)
        temporal: list[Embedding] = list(self.temporal)  # type: ignore[arg-type]
        of_known, of_observed = temporal[-known.shape[2] :], temporal[1 : -known.shape[2]]
        of_static: list[Embedding] = list(self.static)  # type: ignore[arg-type]
        observed, known = self._hide(observed, of_observed), self._hide(known, of_known)

        no_context = static.new_zeros(1, self.encoder.hidden_size)
        entity, static_weights = self.select_static(self._hide(static[:, None], of_static), of_static, no_context)
        for_selection, for_enrichment, hidden, cell = (network(entity[:, 0]) for network in self.contexts)
        past_inputs = torch.cat([scaled, observed, known[:, :context]], -1)
        past, past_weights = self.select_past(past_inputs, temporal, for_selection)
        future, future_weights = self.select_future(known[:, context:], of_known, for_selection)

        encoded, state = self.encoder(past, (hidden[None], cell[None]))
        decoded, _ = self.decoder(future, state)
        local = self.after_lstm(torch.cat([encoded, decoded], 1), torch.cat([past, future], 1))
        enriched = self.enrichment(local, self.enrichment_context(for_enrichment)[:, None])
        attended, attention = self.attention(enriched, horizon)
        fused = self.feed_forward(self.after_attention(attended, enriched[:, context:]))
        deciles = self.head(self.after_feed_forward(fused, local[:, context:]))
        weights = Weights(static_weights[:, 0], past_weights, future_weights, attention)
        return deciles * deviation[..., None] + mean[..., None], weights

    def _hide(self, inputs: Tensor, embeddings: Sequence[Embedding]) -> Tensor:
        if not self.training:
            return inputs
        rates = inputs.new_tensor([HIDDEN_CATEGORIES if embedding.categories else 0 for embedding in embeddings])
        return inputs.masked_fill(torch.rand(len(inputs), 1, len(rates), device=inputs.device) < rates, 0)
