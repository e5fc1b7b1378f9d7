import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from pause_bert.corpus import clean_row, to_rows, write_rows
from pause_bert.errors import InputError
from pause_bert.models.words import Transcript, Word
from pause_bert.syllables.add import add_syllables, with_syllables
from pause_bert.syllables.overlap import owners
from pause_bert.transcripts import read_transcript

HEARD = Transcript("call", [Word("ask", 0.0, 0.3), Word("man", 0.5, 0.8), Word("row", 0.8, 1.0)])
SAID = [("æsk",), ("mʌn",), ("ɹoʊ",)]
PHONE_STARTS = [0.0, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]


def syllables(transcript):
    return [word.syllables for word in transcript.words]


def write_ctm(path, labels, starts, duration, recording="call"):
    lines = (f"{recording} A {start} {duration} {label}\n" for label, start in zip(labels.split(), starts, strict=True))
    with path.open("a", encoding="utf-8") as file:
        file.writelines(lines)
    return path


def test_without_a_stream_only_missing_syllables_are_pronounced():
    transcript = Transcript("call", [Word("paper"), Word("paper", syllables=("x",)), Word("paper", syllables=())])
    assert syllables(add_syllables(transcript)) == [("peɪ", "pɚ"), ("x",), ()]


def test_rows_keep_their_own_syllables():
    rows = [clean_row({"words": ["paper", "cup"], "syllables": own}, "test") for own in (None, [["x"], None])]
    assert [row["syllables"] for row in with_syllables(rows, "en")] == [[["peɪ", "pɚ"], ["kʌp"]], [["x"], ["kʌp"]]]
    assert rows[0]["syllables"] is None


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        ("AE1 S K sil M AH1 N R OW1", None),
        ("AE1_B S_I K_E SIL M_B AH1_I N_E R_B OW1_E", None),
        ("ˈæ s k <sil> m ʌ n r oʊ", None),
        ("{ s k _ m V n r\\ oU", "sampa"),
    ],
)
def test_phones_in_any_alphabet_give_the_same_syllables(tmp_path, labels, kind):
    stream = write_ctm(tmp_path / "phones.ctm", labels, PHONE_STARTS, 0.1)
    assert syllables(add_syllables(HEARD, "en", stream, kind)) == SAID


def test_sampa_is_not_taken_for_words(tmp_path):
    stream = write_ctm(tmp_path / "phones.ctm", "{ s k _ m V n r oU", PHONE_STARTS, 0.1)
    with pytest.raises(InputError, match=r"phones\.ctm: cannot tell .* name its kind"):
        add_syllables(HEARD, "en", stream)


def test_a_stream_of_syllables(tmp_path):
    stream = write_ctm(tmp_path / "syllables.ctm", "AE_S_K M_AH_N R_OW", [0, 0.5, 0.8], 0.25)
    assert syllables(add_syllables(HEARD, "en", stream)) == SAID


def test_a_second_recognisers_word_is_shared_out_by_time():
    stream = Transcript("other", [Word("Monday,", 0.52, 1.0)])
    assert syllables(add_syllables(HEARD, "en", stream)) == [(), ("mʌn",), ("deɪ",)]


def test_a_corpus_file_can_be_the_stream(tmp_path):
    write_rows(to_rows(Transcript("call", [Word("Monday", 0.52, 1.0)])), tmp_path / "other.parquet")
    assert syllables(add_syllables(HEARD, "en", tmp_path / "other.parquet")) == [(), ("mʌn",), ("deɪ",)]


def test_a_syllable_that_covers_two_words_goes_to_both():
    words = Transcript("fr", [Word("l'", 0, 0.05), Word("homme", 0.05, 0.3), Word("rit")])
    stream = Transcript("fr", [Word("lOm", 0, 0.3)])
    assert syllables(add_syllables(words, "fr", stream, "sampa")) == [("lɔm",), ("lɔm",), ("ʁi",)]


def test_speakers_who_talk_at_once_keep_their_own_tiers(tmp_path):
    grid = textgrid.Textgrid()
    for speaker, word, phones in (("Ann", "no", "N OW1"), ("Bo", "see", "S IY1")):
        grid.addTier(textgrid.IntervalTier(f"{speaker} - words", [(0, 1, word)]))
        grid.addTier(
            textgrid.IntervalTier(f"{speaker} - phones", list(zip((0, 0.5), (0.5, 1), phones.split(), strict=True)))
        )
    path = tmp_path / "both.TextGrid"
    grid.save(str(path), "long_textgrid", True)
    assert syllables(add_syllables(read_transcript(path), "en", path)) == [("noʊ",), ("si",)]


def test_a_bad_time_in_a_tier_of_phones_is_named(tmp_path):
    header = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n1\n<exists>\n1\n'
    (path := tmp_path / "call.TextGrid").write_text(header + '"IntervalTier"\n"phones"\n0\n1\n1\n0\n0,5\n"N"\n')
    with pytest.raises(InputError, match="TextGrid, tier 'phones': 'N' runs from '0' to '0,5'"):
        add_syllables(HEARD, "en", path)


def test_the_phone_tiers_of_a_forced_aligner(shared):
    path = shared / "formats/textgrid/mfa-two-speakers.TextGrid"
    words = add_syllables(read_transcript(path), "en", path).words
    assert {word.text: " ".join(word.syllables) for word in words} == {
        "ASPIRIN": "æ spɚ ɪn",
        "PLANET": "plæ nɛj",  # as the aligner's dictionary has it, not as it is pronounced
        "JURASSIC": "dʒɚ æ sɪk",
    }


def test_the_recording_is_found_by_name_in_a_file_or_a_folder(tmp_path):
    write_ctm(tmp_path / "all.ctm", "no no no", [0, 0.5, 0.8], 0.2, "other")
    for name in ("all.ctm", "call.ctm"):
        write_ctm(tmp_path / name, "ask sun low", [0, 0.5, 0.8], 0.2)
    (tmp_path / "call.wav").write_bytes(b"RIFF")
    for source in (tmp_path / "all.ctm", tmp_path):
        assert syllables(add_syllables(HEARD, "en", source)) == [("æsk",), ("sʌn",), ("loʊ",)]
    with pytest.raises(InputError, match="no recording named 'third'"):
        add_syllables(Transcript("third", HEARD.words), "en", tmp_path / "call.ctm", by_name=True)


@pytest.mark.parametrize(
    ("words", "stream", "message"),
    [
        ([Word("ask")], [Word("ask", 0, 1)], "has no word times"),
        (HEARD.words, [Word("ask")], "holds no timed"),
        (HEARD.words, [Word("ask", 500, 800)], "overlaps only 0 of the 3"),
        (HEARD.words, [Word("ask", 2, 1)], "fix its times"),
    ],
)
def test_a_stream_that_cannot_be_assigned_is_refused(words, stream, message):
    with pytest.raises(InputError, match=message):
        add_syllables(Transcript("call", words), "en", Transcript("other", stream))


intervals = st.lists(
    st.tuples(st.integers(0, 40), st.integers(0, 12)).map(lambda x: (x[0] / 32, sum(x) / 32)), max_size=8
)


@given(intervals, intervals, st.booleans())
def test_the_sweep_agrees_with_trying_every_pair(words, sounds, share):
    expected = set()
    for sound, (start, end) in enumerate(sounds):
        overlaps = [min(end, last) - max(start, first) for first, last in words]
        if overlaps and max(overlaps) > -0.04:
            expected.add((overlaps.index(max(overlaps)), sound))
        expected |= {(word, sound) for word, (a, b) in enumerate(words) if share and overlaps[word] > (b - a) / 2}
    assert sorted(owners(words, sounds, share=share)) == sorted(expected)
