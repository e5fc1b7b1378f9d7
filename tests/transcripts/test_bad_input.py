"""A file is read properly or refused in one line. Nothing else may happen."""

import json
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pause_bert.errors import InputError
from pause_bert.transcripts import assembly, draft, limits, read_as_rows, read_transcript, read_transcripts
from pause_bert.transcripts.formats import ctm

GRID = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n2\n<exists>\n1\n"IntervalTier"\n"words"\n0\n2\n2\n'
CUE = "1\n00:00:01,000 --> 00:00:02,000\nhi\n\n"
BAD = {
    "cut JSON": ('{"segments": [\n{"text": "hi', "line 2, column 10: not valid JSON"),
    "other JSON": ('{"name": "left-pad", "version": 1}', "no known kind of transcript (keys: name, version)"),
    "numbers": ("[1, 2, 3]", "not made of objects"),
    "python": ("{'text': 'hi'}", "not valid JSON"),
    "nesting": ("[" * 200_000, "nested more than 500"),
    "long integer": ('{"text": ' + "9" * 5000 + "}", "JSON"),
    "binary": (b"RIFF\0\0\0\0WAVE", "binary"),
    "latin-1": ("hi\nZürich".encode("latin-1"), "line 2: binary, or text in another encoding"),
    "surrogate": ('{"text": "a\\ud800"}', "word 1: holds half of a Unicode character"),
    "nan": ('[{"word": "hi", "start": NaN, "end": 1}]', "word 1 (hi): starts at nan"),
    "infinite": ("a A 0 1 ok\na A 1 inf hi", "word 2 (hi): starts at 1.0 and ends at inf"),
    "backward": ("a A 5 -1 hi", "word 1 (hi): starts at 5.0 and ends at 4.0"),
    "negative": ('[{"word": "hi", "start": -1, "end": 1}]', "starts at -1.0"),
    "not a time": ('[{"word": "hi", "start": "soon"}]', "at [0]: 'soon' is not a number"),
    "milliseconds": ('[{"text": "hi", "start": 250, "end": 650}]', "1 of 1 words: its times look like milliseconds"),
    "number as text": ('{"NBest": [{"Words": [{"Word": "a"}, {"Word": 7}]}]}', "word 2: its text is 7"),
    "failed phrase": ('{"NBest": []}\n{"RecognitionStatus": "Error"}', "object 2: the service failed"),
    "other partial": ('{"partial": true}', "no known kind of transcript"),
    "NLP time": ("token|ts\n\nhi|1\nyou|1,5", "line 4: '1,5' is not a number"),
    "CoNLL-U time": ("1" + "\t_" * 8 + "\tAlignBegin=x", "sentence 1: 'x' is not a number"),
    "TextGrid time": (GRID + '0\n1,5\n"hi"\n1,5\n2\n""', "tier 'words': 'hi' runs from '0' to '1,5'"),
    "SRT cut after a number": (CUE + "2\n", "last line: cut short"),
    "late cue": ("\n\n" + CUE + "2\n00:03 --> 00:04\nhi", "line 7"),
    "SBV": ("0:00:01.000,0:00:02.000\nhi there", "a table or markup"),
    "STM": (";; comment\ncall A ada 0.10 2.03 hi there", "a table or markup"),
    "surrogate in a row": ('[{"words": ["a\\ud800"]}]', "row 1: holds half of a Unicode character"),
    "huge pause": ('[{"words": ["a"], "pauses_ms": [1' + "0" * 30 + "]}]", "row 1: 'pauses_ms' is 1000"),
    "missing key": ('{"results": {"items": [{}]}}', "Amazon Transcribe should be (the key 'alternatives' is missing)"),
    "failed job": ('{"audio_url": "a", "status": "error", "error": "no audio"}', "no transcript (no audio)"),
    "mixed JSON": ('{"segments": []}\n{"a": 1}', "object 2: not a transcript"),
    "cut CTM": ("a A 0 1 hi\na A 1", "line 2: 'a A 1' is not a CTM line"),
    "decimal comma": ("a A 0,5 1 hi", "numbers like 1.25"),
    "cut NLP": ("token|speaker|ts\nhi|1", "line 2: has 2 columns"),
    "cut CoNLL": ("a O\nb O\nc", "line 3: 'c' has no tag"),
    "cut CoNLL-U": ("1" + "\t_" * 9 + "\n2\tb\t_", "sentence 1: a line is cut short"),
    "cut TextGrid": (GRID + '0\n1\n"hi"\n1\n', "tier 'words': has 1 of its 2 entries"),
    "cut SRT": (CUE + "2\n00:00:0", "cut short"),
    "backward cue": (CUE.replace("01,", "03,"), "starts at 3.0 and ends at 2.0"),
    "cut WebVTT": ("WEBVTT\n\n00:01.000 --> 00:0", "line 3"),
    "table": ("start\tend\ttext\n0\t9\thi\n9\t12\tthere", "a table or markup"),
    "fenced JSON": ('```json\n{"text": "hi"}\n```', "a table or markup"),
    "web page": ("<!DOCTYPE html><p>Not found", "a table or markup"),
    "long word": ("a" * 10_001, "word 1: longer than the limit of 10,000"),
    "bad row": ('{"words": ["a"]}\n{"words": ["a"], "pauses_ms": []}', "row 2: 'pauses_ms' has 0 items"),
    "cut Parquet": (b"PAR1 and no more", "damaged Parquet"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_by_name_before_anything_is_yielded(save, fault):
    content, expected = BAD[fault]
    path = save(content)
    with pytest.raises(InputError) as error:
        next(read_transcripts(path))
    assert str(error.value).startswith(str(path))
    assert expected in str(error.value)


WORD = {"word": "hi", "start": 0, "end": 1}
ITEM = {"type": "word", "alternatives": [{"content": "hi"}]}


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ({"results": {"items": [ITEM, {"type": "word"}, ITEM]}}, "at results.items[1]"),
        ({"results": [ITEM, ITEM | {"alternatives": [{}]}, ITEM]}, "at results[1].alternatives[0]"),
        ({"segments": [{"words": [WORD]}, {"words": [WORD, 7, WORD]}, {"text": "a"}]}, "at segments[1].words[1]"),
        ({"results": [{"alternatives": [{"words": [WORD, {}, WORD]}]}]}, "at results[0].alternatives[0].words[1]"),
        ([{"result": [WORD]}, {"result": [WORD, WORD | {"end": "x"}]}], "at [1].result[1]"),
        ([{"words": [WORD]}, {"words": [WORD, {"start": 1}]}], "result 2, at words[1]"),
    ],
)
def test_a_fault_in_the_layout_of_json_is_given_by_its_path(save, content, place):
    path = save(content)
    with pytest.raises(InputError) as error:
        next(read_transcripts(path))
    assert str(error.value).startswith(f"{path}, {place}: ")


@pytest.mark.parametrize("suffix", [".json", ".ctm", ".srt", ".vtt", ".TextGrid", ".nlp", ".conllu", ".iob"])
def test_prose_under_the_extension_of_a_format_is_a_damaged_file(words, suffix):
    with pytest.raises(InputError):
        words("Internal Server Error", f"call{suffix}")


@pytest.mark.parametrize(
    "content",
    [
        "", "\ufeff \r\n", "[]", "WEBVTT\n", ";; nothing\n", "token|speaker\n", '{"text": ""}', '{"partial": ""}',
        '{"text": "", "segments": []}', '{"task": "transcribe", "text": "", "words": []}', '{"monologues": []}',
        '{"metadata": {"totalBilledDuration": "1s"}}', '{"type": "Begin", "expires_at": 1}',
        '{"results": []}', '{"totalBilledTime": "1s"}', '{"transcription": []}', '{"recognizedPhrases": []}',
        '{"results": {"transcripts": [], "items": []}}', '{"RecognitionStatus": "InitialSilenceTimeout"}',
        '{"results": {"channels": [{"alternatives": [{"words": []}]}]}}', '{"text": "", "chunks": []}',
        '{"status": "completed", "audio_url": "a", "words": null, "text": null}', GRID + '0\n1\n""\n1\n2\n"sp"',
    ],
)  # fmt: skip
def test_an_empty_transcript_is_no_error(words, content):
    assert words(content) == []


def test_a_file_past_the_size_limit_is_refused_unread(save):
    path = save("hello")
    with path.open("r+b") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 512 MiB"):
        read_transcript(path)


def test_too_many_words_are_refused(words, monkeypatch):
    monkeypatch.setattr(assembly, "MAX_WORDS", 2)
    with pytest.raises(InputError, match="word 3: past the limit"):
        words("one two three")


@pytest.mark.parametrize("content", ["one\n\ntwo three", '{"text": "one two three"}', "a A 0 1 hi\n" * 3])
def test_too_many_words_in_a_text_or_a_ctm_are_refused_before_they_are_read(words, monkeypatch, content):
    for module in (draft, ctm):
        monkeypatch.setattr(module, "MAX_WORDS", 2)
    with pytest.raises(InputError, match="more than the limit of 2 words"):
        words(content)


def test_nesting_up_to_the_limit_is_read(words):
    depth = limits.MAX_NESTING - 1
    assert len(words('{"text": "hi", "extra": ' + "[" * depth + "]" * depth + "}")) == 1


def check_read_or_refused(path):
    try:
        transcripts = list(read_transcripts(path))
    except InputError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
        return
    for word in (word for transcript in transcripts for word in transcript.words):
        assert word.text and word.text == word.text.strip()
        assert all(0 <= value < math.inf for value in (word.start, word.end, word.pause_ms) if value is not None)
        assert not word.timed or word.start <= word.end
    json.dumps(
        [list(read_as_rows(path)), [item.language for item in transcripts]], allow_nan=False, ensure_ascii=False
    ).encode()


def shortened(value):
    if isinstance(value, list):
        return [shortened(item) for item in value[:3]]
    return {key: shortened(item) for key, item in value.items()} if isinstance(value, dict) else value


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.fixture(scope="module")
def seeds(samples):
    """Small copies of the samples: those in JSON, and the others."""
    paths = [path for path, _ in samples.values()]
    return (
        [json.dumps(shortened(json.loads(path.read_bytes()))) for path in paths if path.suffix == ".json"],
        [path.read_bytes()[:2500] for path in paths if path.suffix != ".json"] + [b"token|ts|endTs\nhi|1|2\n"],
    )


FUZZ = settings(max_examples=300, suppress_health_check=list(HealthCheck))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just("\ud800"),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.sampled_from(["word", "text", "a"]), values),
    max_leaves=3,
)


@FUZZ
@given(data=st.data())
def test_json_with_any_value_changed_or_removed(seeds, save, data):
    document = json.loads(seeds[0][data.draw(st.integers(0, len(seeds[0]) - 1))])
    found = list(places(document))
    parent, key = found[data.draw(st.integers(0, len(found) - 1))]
    if data.draw(st.booleans()):
        parent[key] = data.draw(VALUES)
    else:
        del parent[key]
    check_read_or_refused(save(document))


@FUZZ
@given(data=st.data())
def test_text_with_any_part_replaced(seeds, save, data):
    content = seeds[1][data.draw(st.integers(0, len(seeds[1]) - 1))]
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.sampled_from([0, 1, 5, 50, 5000]))
    patch = data.draw(st.binary(max_size=3) | st.text('\t\n -.<>"|=#019e', max_size=4).map(str.encode))
    check_read_or_refused(save(content[:start] + patch + content[end:]))


@FUZZ
@given(content=st.binary() | st.text())
def test_any_bytes_or_text(save, content):
    check_read_or_refused(save(content))
