import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pause_bert.audio.pieces import SAMPLE_RATE, Piece, cut_pieces, place_words, trim_silence
from pause_bert.models.words import Word


def noise(seconds, level=0.1):
    return np.random.default_rng(0).normal(0, level, int(seconds * SAMPLE_RATE)).astype(np.float32)


@settings(max_examples=30)
@given(st.lists(st.integers(0, 5 * SAMPLE_RATE), max_size=8))
def test_pieces_hold_every_sample_once(sizes):
    samples = noise(40)[: sum(sizes)]
    pieces = list(cut_pieces(np.split(samples, np.cumsum(sizes, dtype=int)), max_seconds=2))
    assert np.array_equal(np.concatenate([samples[:0], *(piece.samples for piece in pieces)]), samples)
    assert all(
        0 < len(piece.samples) <= 2 * SAMPLE_RATE and piece.samples[0] == samples[piece.offset] for piece in pieces
    )


def test_cut_prefers_a_pause_to_the_short_silence_inside_a_word():
    samples = np.concatenate([noise(18), noise(0.4, 0.003), noise(5), noise(0.08, 0), noise(10)])
    assert 18.1 < next(cut_pieces([samples])).end < 18.3


def test_endless_audio_is_read_only_as_far_as_needed():
    blocks = iter([noise(1)] * 10_000)
    next(cut_pieces(blocks))
    assert len(list(blocks)) == 10_000 - 29


@pytest.mark.parametrize(
    "samples",
    [noise(28, 0), noise(28, 0.2), noise(28, 1e-4).cumsum(), np.sin(np.arange(99_999) / 50) + noise(7, 0.01)[:99_999]],
    ids=["zeros", "hiss", "rumble", "hum"],
)
def test_level_sound_is_not_speech(samples):
    assert trim_silence(Piece(0, samples)) is None


def test_faint_sound_is_kept_with_a_margin():
    piece = trim_silence(Piece(SAMPLE_RATE, np.concatenate([noise(9, 1e-4), noise(1, 1e-3), noise(9, 1e-4)])))
    assert (piece.start, piece.end) == pytest.approx((9.5, 11.5), abs=0.1)


def test_words_lose_their_silence_and_stay_in_the_piece():
    piece = Piece(10 * SAMPLE_RATE, np.concatenate([noise(1), noise(2, 1e-4), noise(1)]))
    words = place_words([Word("a", 0, 2.5), Word("b", 2.5, 9), Word("c", 1, None)], piece)
    assert [word[:3] for word in words] == [("a", 10, 11), ("b", 13, 14), ("c", 13, 13.02)]
