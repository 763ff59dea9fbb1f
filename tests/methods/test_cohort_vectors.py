"""The default method's vectorised parts against their plain formulas."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from tests.support import DISPUTED, KNOWN, OTHERS, foreign_prose, prose, remix
from verifier.methods.cohort.documents import MAX_CHUNK_TOKEN_COUNT, group_documents, split_document
from verifier.methods.cohort.features import KEY_EDGES, VIEWS, count_features, count_tokens, get_phrase_keys
from verifier.methods.cohort.metric import CENTRE_TOKEN_COUNTS, DIRECTION_NORM, DISCOUNT
from verifier.methods.cohort.normalization import Normalizer, Pairs
from verifier.methods.cohort.profile import Representation, build_profiles
from verifier.methods.cohort.similarity import SimilarityTable
from verifier.methods.cohort.vectors import NORM, KeyTable, VectorIndex, compute_cosines
from verifier.methods.cohort.weights import ROOT_CHANNEL
from verifier.text.text import Span, Text

PARAMETERS = verifier.load("general").scorer.parameters


def count_text(string):
    return next(count_features([[Text(string).whole]]))


def to_counter(counts, view=None):
    low, high = (0, KEY_EDGES[-1]) if view is None else KEY_EDGES[view : view + 2]
    return Counter(
        {
            key: count
            for key, count in zip(counts.keys.tolist(), counts.counts.tolist(), strict=True)
            if low <= key < high
        }
    )


def build_sides(*sides, metric=None):
    return build_profiles(
        [[Representation(Text(text).whole) for text in side] for side in sides], PARAMETERS.weights, metric
    )


def to_unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def test_the_first_views_hold_a_plain_count_of_the_tokens():
    text = DISPUTED.lower()
    counts, expected = count_text(text), Counter(re.findall(r"\w+|\S", text))
    assert sorted(counts.counts[counts.keys < KEY_EDGES[4]]) == sorted(expected.values())
    assert counts.counts[np.isin(counts.keys, get_phrase_keys(Text("the").tokens.hashes))].sum() == expected["the"]
    pair_count = counts.counts[np.isin(counts.keys, get_phrase_keys(Text("of the").tokens.hashes))].sum()
    assert pair_count == len(re.findall(r"\bof the\b", text)) > 0


@pytest.mark.parametrize(
    ("name", "get_affix"),
    [("word endings", lambda word: word[1:][-3:]), ("word beginnings", lambda word: word[:-1][:4])],
)
@pytest.mark.parametrize("alphabet", ["abc", "αβγ"])
def test_the_views_of_affixes_hold_a_plain_count_of_them(name, get_affix, alphabet):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list(alphabet), length)) for length in rng.integers(1, 20, 400)]
    counts = next(count_features([[Text(" ".join(words), keep_all=True).whole]]))
    expected = Counter((get_affix(word), len(word) > 3) for word in words if len(word) > 2)
    assert sorted(to_counter(counts, [view.name for view in VIEWS].index(name)).values()) == sorted(expected.values())


@given(
    st.lists(st.tuples(st.one_of(prose, foreign_prose), st.integers(0, 20), st.integers(1, 19)), min_size=2, max_size=4)
)
def test_spans_count_the_same_together_alone_and_pooled(drawn):
    spans = [Span(Text(text, keep_all=True), start, start + length) for text, start, length in drawn]
    alone = [to_counter(next(count_features([[span]]))) for span in spans]
    assert [to_counter(counts) for counts in count_features([[span] for span in spans])] == alone
    assert to_counter(next(count_features([spans]))) == sum(alone, Counter())


@given(st.lists(st.sampled_from([1, 20, 127, 128, 4096, 4097, 30_000]), min_size=1, max_size=60))
def test_chunks_cover_every_token_once(lengths):
    spans = [Span(index, 0, length) for index, length in enumerate(lengths)]
    chunks = [chunk for document in group_documents(spans) for chunk in split_document(document)]
    covered = Counter()
    for span in (span for chunk in chunks for span in chunk):
        assert span.start == covered[span.text]
        covered[span.text] = span.stop
    assert covered == dict(enumerate(lengths))
    assert max(map(count_tokens, chunks)) < MAX_CHUNK_TOKEN_COUNT + 128


@pytest.mark.parametrize("view", [0, 4, 6])
def test_a_profile_is_the_weighted_mean_of_unit_vectors(view):
    counts = [count_text(text) for text in (*KNOWN, DISPUTED)]
    keys = sorted(set().union(*(to_counter(each, view) for each in counts)))
    *known, questioned = to_unit(np.sqrt([[counter[key] for key in keys] for counter in map(to_counter, counts)]))
    shares = np.sqrt([each.token_count for each in counts[:-1]])
    shares, gram = shares / shares.sum(), np.array(known) @ np.array(known).T
    weights = np.outer(shares, shares) * (1 - np.eye(len(known)))
    first, second = build_sides(KNOWN, [DISPUTED])
    cell, mean = (ROOT_CHANNEL, view), shares @ known
    assert compute_cosines(first.vector, second.vector)[cell] == pytest.approx(to_unit(mean) @ questioned, rel=0.03)
    assert first.squares[cell] == pytest.approx(mean @ mean, rel=0.03)
    assert first.cohesion[cell] == pytest.approx((gram * weights).sum() / weights.sum(), abs=0.005)


@pytest.mark.parametrize("row_count", [1, 2, 20])
def test_an_index_gives_exactly_the_cosines_of_pairs(row_count):
    vectors = [profile.vector for profile in build_sides(*([text] for text in (*OTHERS, "no marks at all")))]
    grid = VectorIndex(vectors[:row_count], KEY_EDGES).compute_cosines(vectors)
    expected = [[compute_cosines(vector, row) for row in vectors[:row_count]] for vector in vectors]
    assert np.array_equal(grid, np.transpose(expected, (2, 3, 0, 1)))


@given(st.integers(1, 3000), st.integers(0, 3000), st.integers(0, 100))
def test_a_key_table_finds_the_keys_that_two_arrays_share(table_size, query_size, seed):
    rng = np.random.default_rng(seed)
    pool = rng.integers(2**32, size=4000, dtype=np.uint32)
    keys, query = (np.unique(rng.choice(pool, size)) for size in (table_size, query_size))
    assert np.array_equal(KeyTable(keys).match(query), np.intersect1d(query, keys, return_indices=True)[1:])


def test_products_of_a_very_long_text_stay_exact_in_single_precision():
    (profile,) = build_sides([remix(" ".join(OTHERS), 0, 60_000)])
    assert compute_cosines(profile.vector, profile.vector).max() * NORM**2 < 2**24


def test_the_metric_equals_its_formula():
    metric, texts, deviations = PARAMETERS.metrics["english"], (KNOWN[0], DISPUTED), []
    directions = metric.directions / DIRECTION_NORM
    for counts in map(count_text, texts):
        counter, log_length = to_counter(counts), np.log(2) * round(3 * np.log2(counts.token_count)) / 3
        centre = [np.interp(log_length, np.log(CENTRE_TOKEN_COUNTS), column) for column in metric.centres.T]
        strengths = np.array([counter[key] for key in metric.keys.tolist()]) ** 0.25 / counts.token_count**0.5
        deviation = (strengths - centre) * metric.scales
        deviations.append(deviation - (1 - np.sqrt(1 - DISCOUNT)) * deviation @ directions.T @ directions)
    table = SimilarityTable(build_sides(*([text] for text in texts), metric=metric), metric, None)
    first, second = to_unit(np.array(deviations))
    assert table.compute_inputs(Pairs(np.array([0]), np.array([1]))).metric[0, 1] == pytest.approx(
        first @ second, abs=0.003
    )


@pytest.mark.parametrize("by_author", [True, False])
@pytest.mark.parametrize("left_out", [[], [1], [0, 3]])
def test_the_statistics_equal_their_formulas_without_the_rows_left_out(by_author, left_out):
    authors = np.arange(5).repeat(3)
    rows, pair = np.split(to_unit(np.random.default_rng(0).random((17, 12)) ** 3), [15])
    gram, is_kept, is_other = rows @ rows.T, ~np.isin(authors, left_out), authors[:, None] != authors
    normalizer = Normalizer(gram[None], authors, by_author)
    copies = np.array([np.isin(authors, left_out[:1]), np.isin(authors, left_out[1:])])
    placement = normalizer.place((pair @ rows.T)[None], np.ones((1, 2)), copies)
    statistics, row_counts = normalizer.compute_statistics(
        placement, Pairs(np.array([0]), np.array([1])), np.array([[pair[0] @ pair[1]]])
    )
    assert row_counts.tolist() == [is_kept.sum()]

    row_means = np.array([row[mask].mean() for row, mask in zip(gram, is_other, strict=True)])
    assert statistics[0, 0, 2] == pytest.approx(np.corrcoef((pair @ rows.T - row_means)[:, is_kept])[0, 1], abs=1e-3)
    varying = (rows - 0.7 * by_author * np.array([rows[authors == author].mean(axis=0) for author in authors]))[is_kept]
    ridge = 0.5 * (1 - row_means.mean()) + 1e-3
    (aa, ab), (_, bb) = pair @ np.linalg.inv(np.eye(12) + varying.T @ varying / ridge) @ pair.T
    assert np.sinh(statistics[0, 0, 3]) / 10 == pytest.approx(ab / np.sqrt(aa * bb))
