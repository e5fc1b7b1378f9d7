import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from praatio import textgrid

from pause_bert.errors import InputError
from pause_bert.transcripts import Word, read_transcript
from pause_bert.transcripts.writers import WRITERS, Options

WORDS = [
    Word("ask", 0.0, 0.5, speaker="A"),
    Word("Ada", 0.5, 1.0, speaker="A", pause_ms=2500, tag="B-PER"),
    Word('"King"', 3.5, 4.0, speaker="A", tag="I-PER"),
    Word("Zürich", 3700.0, 3709.999, speaker="B", approximate=True, tag="B-LOC"),
]


def written(format, *results, **options):
    file = io.StringIO()
    WRITERS[format](iter(results), file, Options(**options))
    return file.getvalue()


def test_table(tagged):
    assert written("table", tagged(WORDS), tagged([], "quiet")).splitlines() == [
        "call: 2 entities in 4 words",
        "      START          END  SPEAKER  TYPE  SCORE  TEXT",
        '    0:00.50      0:04.00  A        PER   0.90   Ada "King"',
        "~1:01:40.00  ~1:01:50.00  B        LOC   0.90   Zürich",
        "~ the time of the segment or of the words around it",
        "",
        "quiet: 0 entities in 0 words",
    ]


def test_table_passes_no_control_character_to_the_terminal(tagged):
    assert written("table", tagged([Word("a\x1b[2Jb", tag="B-PER")])).endswith("PER   0.90   a\\x1b[2Jb\n")


def test_jsonl(tagged):
    assert json.loads(written("jsonl", tagged(WORDS)).splitlines()[0]) == {
        "recording": "call", "type": "PER", "text": 'Ada "King"', "start": 0.5, "end": 4.0,
        "start_word": 1, "end_word": 3, "score": 0.9, "speaker": "A", "approximate": False,
    }  # fmt: skip


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "html"])
def test_a_match_is_shown(tagged, format):
    result = tagged(WORDS)
    result.entities[0] = result.entities[0]._replace(match="Lovelace")
    assert "Lovelace" in written(format, result, matches=True)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1"])
def test_csv_holds_no_formula(tagged, text):
    (row,) = csv.DictReader(io.StringIO(written("csv", tagged([Word(text, speaker=text, tag="B-X")], text))))
    assert (row["recording"], row["text"], row["speaker"], row["start"]) == (f"'{text}",) * 3 + ("",)


def test_conll_reads_back_and_cuts_no_entity_at_a_long_pause(tagged, words):
    found = words(written("conll", tagged(WORDS), tagged(WORDS)))
    assert [(word.text, word.tag) for word in found] == [(word.text, word.tag or "O") for word in WORDS] * 2
    assert [word.ends_utterance for word in found] == [False, False, True, True] * 2


def test_textgrid_has_tiers_for_each_speaker_and_reads_back(tagged, save):
    path = save(written("textgrid", tagged(WORDS)))
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=False)
    assert grid.tierNames == ("A - words", "A - entities", "B - words", "B - entities")
    assert [tuple(entry) for entry in grid.getTier("A - entities").entries] == [(0.5, 4.0, 'PER: Ada "King"')]
    assert [word[:5] for word in read_transcript(path).words] == [word[:5] for word in WORDS]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.none() | st.tuples(st.integers(0, 9), st.integers(0, 3)), max_size=6))
def test_textgrid_is_valid_and_complete_however_the_words_overlap(tagged, save, spans):
    times = [(span[0] / 10, sum(span) / 10) if span else () for span in [*spans, (5, 1)]]
    spoken = [Word(f"w{index}", *pair, tag="B-X") for index, pair in enumerate(times)]
    path = save(written("textgrid", tagged(spoken)))
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=True)
    assert grid.validate("error")
    assert sum(entry.label.count("X: ") for entry in grid.getTier("entities").entries) == len(spoken)
    assert [word.text for word in read_transcript(path).words] == [word.text for word in spoken]


def test_textgrid_needs_one_recording_with_times(tagged):
    with pytest.raises(InputError, match="one recording"):
        written("textgrid", tagged(WORDS), tagged(WORDS))
    with pytest.raises(InputError, match="has no times"):
        written("textgrid", tagged([Word("hi")]))
