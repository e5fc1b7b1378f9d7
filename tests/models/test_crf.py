import itertools

import numpy as np
import pytest
import torch
import torchcrf
from hypothesis import given, settings
from hypothesis import strategies as st

from pause_bert import CRF

LABELS = ["O", "B-X", "I-X", "B-Y"]


def is_legal(path):
    names = ["O", *(LABELS[tag] for tag in path)]
    return all(now != "I-X" or before in ("B-X", "I-X") for before, now in itertools.pairwise(names))


def every_path(crf, emissions):
    """Each legal path over (positions, tags) emissions, with its score."""
    paths = [p for p in itertools.product(range(crf.num_tags), repeat=len(emissions)) if not crf.labels or is_legal(p)]
    if not len(emissions):
        return paths, emissions.sum()[None]
    index = torch.tensor(paths)
    scores = emissions[torch.arange(len(emissions)), index].sum(1) + crf.transitions[index[:, :-1], index[:, 1:]].sum(1)
    return paths, scores + crf.start_transitions[index[:, 0]] + crf.end_transitions[index[:, -1]]


@st.composite
def problems(draw):
    batch, length, tags = draw(st.integers(1, 3)), draw(st.integers(1, 4)), draw(st.integers(1, 4))
    torch.manual_seed(draw(st.integers(0, 10_000)))
    crf = CRF(tags, batch_first=True, labels=LABELS[:tags] if draw(st.booleans()) else None).double()
    scales = st.sampled_from([0.1, 3, 20, 300, 1e5])
    move_scale = draw(scales)
    for scores in crf.parameters():
        torch.nn.init.normal_(scores, std=move_scale)
    emissions = (torch.randn(batch, length, tags, dtype=torch.float64) * draw(scales)).requires_grad_()
    rows = st.lists(st.lists(st.booleans(), min_size=length, max_size=length), min_size=batch, max_size=batch)
    return crf, emissions, torch.tensor(draw(rows))


@settings(max_examples=200)
@given(problems(), st.randoms(use_true_random=False))
def test_likelihood_gradient_decoding_and_marginals_agree_with_enumeration(problem, random):
    crf, emissions, mask = problem
    tags, wanted, best = torch.full(mask.shape, -100), [], []
    marginals = torch.zeros_like(emissions)
    for row, on in enumerate(mask):
        paths, scores = every_path(crf, emissions[row, on])
        gold = random.randrange(len(paths))
        tags[row, on] = torch.tensor(paths[gold], dtype=torch.long)
        wanted.append(scores.log_softmax(0)[gold])
        best.append(list(paths[scores.argmax()]))
        for path, probability in zip(paths, scores.detach().softmax(0), strict=True):
            marginals[row, on.nonzero()[:, 0], torch.tensor(path, dtype=torch.long)] += probability
    found, wanted = crf(emissions, tags, mask, reduction="none"), torch.stack(wanted)
    torch.testing.assert_close(found, wanted)
    weights, inputs = torch.randn_like(found), [emissions, *crf.parameters()]
    gradients = [torch.autograd.grad(x @ weights, inputs, materialize_grads=True) for x in (found, wanted)]
    torch.testing.assert_close(*gradients)
    assert crf.decode(emissions, mask) == best
    torch.testing.assert_close(crf.marginals(emissions, mask), marginals)


@pytest.mark.parametrize("batch_first", [True, False])
@pytest.mark.parametrize("scale", [1, 10, 200])
def test_replaces_pytorch_crf_on_long_sequences(batch_first, scale):
    torch.manual_seed(0)
    theirs, ours = torchcrf.CRF(7, batch_first).double(), CRF(7, batch_first).double()
    torch.nn.init.normal_(theirs.transitions, std=2)
    ours.load_state_dict(theirs.state_dict())
    assert isinstance(ours, torchcrf.CRF)
    inputs = [torch.randn(4, 300, 7).double() * scale, torch.randint(7, (4, 300))]
    inputs.append(torch.arange(300) < torch.tensor([300, 1, 150, 299])[:, None])
    emissions, tags, mask = (x if batch_first else x.transpose(0, 1) for x in inputs)
    for reduction in ("none", "sum", "mean", "token_mean"):
        torch.testing.assert_close(
            ours(emissions, tags, mask.byte(), reduction), theirs(emissions, tags, mask, reduction)
        )
    gradients = [torch.autograd.grad(crf(emissions, tags, mask), list(crf.parameters())) for crf in (ours, theirs)]
    torch.testing.assert_close(*gradients)
    assert ours.decode(emissions, mask) == theirs.decode(emissions, mask)


def test_bfloat16_gives_the_float32_loss_of_the_same_scores():
    torch.manual_seed(0)
    crf, emissions = CRF(5, batch_first=True), (torch.randn(2, 200, 5) * 8).bfloat16().requires_grad_()
    tags = emissions.argmax(2)
    with torch.autocast("cpu", torch.bfloat16):
        likelihood = crf(emissions, tags)
    assert likelihood < -10
    torch.testing.assert_close(likelihood, crf(emissions.float(), tags))
    likelihood.backward()
    assert emissions.grad.dtype == torch.bfloat16


def test_minus_100_is_masked_without_a_mask_and_refused_under_one():
    crf, emissions, tags = CRF(3, batch_first=True), torch.randn(1, 4, 3), torch.tensor([[-100, 1, -100, 2]])
    torch.testing.assert_close(crf(emissions, tags), crf(emissions[:, 1::2], tags[:, 1::2]))
    with pytest.raises(ValueError, match="outside the mask"):
        crf(emissions, tags, torch.ones(1, 4, dtype=torch.bool))


def test_an_illegal_gold_path_is_refused():
    with pytest.raises(ValueError, match="forbidden move"):
        CRF(4, batch_first=True, labels=LABELS)(torch.zeros(1, 2, 4), torch.tensor([[0, 2]]))


def test_a_tag_ruled_out_by_minus_infinity_has_no_probability():
    emissions = torch.tensor([[[0.0, -np.inf], [0.0, 0.0]]])
    marginals = CRF(2, batch_first=True).marginals(emissions)
    assert marginals[0, 0].tolist() == [1, 0]
    assert marginals[0, 1].sum() == pytest.approx(1)
