import torch
from torch.nn import functional as F

from tsreason.forecasters.tft.network import SELECTION_GAIN, Attention, Embedding, Selection, TFTNetwork


def selection_as_published(selection, inputs, embeddings, context):
    """Embed every input, flatten the embeddings for the weights, and run each variable's network at every step."""
    vectors = []
    for column, embedding in zip(inputs.unbind(-1), embeddings, strict=True):
        if embedding.categories:
            vectors.append(embedding.table[column.long()])
        else:
            missing, slope, intercept = embedding.table
            vectors.append(
                intercept + torch.where(column.isnan()[..., None], missing, column.nan_to_num()[..., None] * slope)
            )
    joint = torch.cat(vectors, -1) @ selection.joint.flatten(0, 1) + selection.joint_bias
    hidden, skip = joint[..., : -len(vectors)], joint[..., -len(vectors) :]
    scores = selection.gate(selection.second(F.elu(hidden + selection.context(context)[:, None])), skip)
    weights = (SELECTION_GAIN * scores).softmax(-1)
    own = torch.stack([network(vector) for network, vector in zip(selection.own, vectors, strict=True)], -1)
    return (own * weights[:, :, None]).sum(-1), weights


def test_selection_on_distinct_values_equals_the_published_network():
    torch.manual_seed(0)
    embeddings = [Embedding(size, 8) for size in (0, 0, 3, 40)]
    for embedding in embeddings:
        torch.nn.init.normal_(embedding.table)
    selection = Selection(4, 8, dropout=0.1).eval()
    columns = [torch.randn(5, 20), torch.randn(5, 20).round(), torch.randint(3, (5, 20)), torch.randint(40, (5, 20))]
    inputs, context = torch.stack(columns, -1), torch.randn(5, 8)
    inputs[:, 3:6, :2] = torch.nan
    fast, plain = selection(inputs, embeddings, context), selection_as_published(selection, inputs, embeddings, context)
    torch.testing.assert_close(fast, plain, atol=1e-5, rtol=1e-4)
    wanted = [*selection.parameters(), *(embedding.table for embedding in embeddings)]
    gradients = [torch.autograd.grad(output[0].sin().mean(), wanted) for output in (fast, plain)]
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-3)


def test_attention_is_the_mean_of_causal_heads_that_share_their_values():
    torch.manual_seed(0)
    attention, steps = Attention(12, heads=3), torch.randn(2, 10, 12)
    heads = [
        F.scaled_dot_product_attention(query, key, attention.value(steps), is_causal=True)
        for query, key in zip(attention.query(steps).chunk(3, -1), attention.key(steps).chunk(3, -1), strict=True)
    ]
    output, weights = attention(steps, 4)
    torch.testing.assert_close(output, attention.out(torch.stack(heads).mean(0))[:, -4:])
    assert (weights[:, 0, :7] > 0).all() and (weights[:, 0, 7:] == 0).all()


def test_a_step_sees_its_own_known_inputs_and_no_later_ones():
    torch.manual_seed(0)
    network = TFTNetwork(static=[3, 0], observed=[0], known=[0, 0], width=8, heads=2, dropout=0.1).eval()
    target, observed, known, static = (
        torch.randn(3, 12, 1),
        torch.randn(3, 12, 1),
        torch.randn(3, 18, 2),
        torch.ones(3, 2),
    )
    before, weights = network(target, observed, known, static)
    assert [part.shape[1:] for part in weights] == [(2,), (12, 4), (6, 2), (6, 18)]
    known[:, 16] += 3
    after = network(target, observed, known, static)[0]
    torch.testing.assert_close(after[:, :4], before[:, :4])
    assert (after[:, 4] - before[:, 4]).abs().max() > 1e-3
