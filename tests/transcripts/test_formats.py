"""What the vendors document and no sample shows. Every input here is synthetic."""

import json
from itertools import pairwise

import pytest

from pause_bert.corpus import to_rows, write_rows
from pause_bert.errors import InputError
from pause_bert.models.words import Transcript, Word, join_words
from pause_bert.transcripts import read_transcript, read_transcripts
from pause_bert.transcripts.languages import languages_differ

SPOKEN = [("ada", 0, 0.5), ("king", 0.75, 1.0)]


def items(text="word", start="start", end="end", unit=lambda seconds: seconds, length=None, **more):
    """The two words of `SPOKEN` with a vendor's keys."""
    return [
        {text: word, start: unit(since), length or end: unit(until - since if length else until), **more}
        for word, since, until in SPOKEN
    ]


def run(*objects):
    return "\n".join(json.dumps(item, indent=2) for item in objects)


def aws(**more):
    found = items("content", "start_time", "end_time", str, type="pronunciation", **more)
    return [item | {"alternatives": [{"content": item["content"], "confidence": "0.9"}]} for item in found]


def speechmatics(speaker):
    found = items("content", "start_time", "end_time", type="word")
    return [item | {"alternatives": [{"content": item["content"], "speaker": speaker}]} for item in found]


def google(words, **more):
    return {"alternatives": [{"words": words, **more}]}


def azure(channel, text, offset):
    return {"channel": channel, "offset": offset, "duration": "PT1S", "nBest": [{"display": text}]}


def texts(words):
    return [word.text for word in words]


GOOGLE = items("word", "startTime", "endTime", "{}s".format)
GOOGLE_V2 = [{"word": "ada", "endOffset": "0.500s"}, {"word": "king", "startOffset": "0.750s", "endOffset": "1s"}]
TICKS = items("Word", "Offset", unit=lambda seconds: seconds * 10**7, length="Duration")
MILLISECONDS = items("text", unit=lambda seconds: seconds * 1000)
LAYOUTS = {
    "aws speaker on the item": ("spk_1", {"results": {"transcripts": [], "items": aws(speaker_label="spk_1")}}),
    "google zero offset left out": (None, {"results": [google(GOOGLE_V2), {"resultEndOffset": "2s"}]}),
    "google batch": (
        None,
        {"results": {"gs://b/a.wav": {"inlineResult": {"transcript": {"results": [google(GOOGLE_V2)]}}}}},
    ),
    "google python client": (None, {"results": [google(items("word", "start_time", "end_time", speaker_tag=0))]}),
    "google diarized": ("2", {"results": [google(GOOGLE), google([word | {"speakerTag": 2} for word in GOOGLE])]}),
    "google diarized only": (
        "2",
        {"results": [google([], transcript="ada king"), google([word | {"speakerTag": 2} for word in GOOGLE])]},
    ),
    "google live": (
        None,
        run(
            {"speechEventType": "SPEECH_ACTIVITY_BEGIN"},
            {"results": [google([], transcript="aid a") | {"stability": 0.01}]},
            *({"results": [google([word]) | {"isFinal": True}]} for word in GOOGLE),
        ),
    ),
    "assemblyai live": (
        "A",
        run(
            {"type": "Begin", "expires_at": 1},
            *(
                {"turn_order": turn, "end_of_turn": ended, "speaker_label": "A", "words": MILLISECONDS}
                for turn, ended in [(0, False), (0, True), (0, True), (1, False)]
            ),
        ),
    ),
    "azure javascript client": (
        None,
        {
            "combinedPhrases": [],
            "phrases": [{"words": items("text", "offsetInMs", unit=lambda s: s * 1000, length="durationInMs")}],
        },
    ),
    "azure real time": (
        "Guest-1",
        run({"NBest": [{"Words": TICKS}], "SpeakerId": "Guest-1"}, {"RecognitionStatus": "EndOfDictation"}),
    ),
    "azure display words": (
        None,
        {
            "recognizedPhrases": [
                {"nBest": [{"displayWords": items("displayText", "offset", unit="PT{}S".format, length="duration")}]}
            ]
        },
    ),
    "azure fast": (
        "1",
        {
            "combinedPhrases": [],
            "phrases": [
                {
                    "speaker": 1,
                    "words": items(
                        "text", "offsetMilliseconds", unit=lambda s: s * 1000, length="durationMilliseconds"
                    ),
                }
            ],
        },
    ),
    "deepgram unpunctuated": ("0", {"results": {"channels": [{"alternatives": [{"words": items(speaker=0)}]}]}}),
    "deepgram live": (
        None,
        run(
            {"type": "Metadata"},
            *({"is_final": final, "channel": {"alternatives": [{"words": items()}]}} for final in (False, True)),
        ),
    ),
    "vosk raw": (
        None,
        run({"text": ""}, {"partial": "ada"}, {"result": items(conf=1), "text": "ada king"}, {"text": ""}),
    ),
    "vosk alternatives": (None, {"alternatives": [{"result": items()}, {"result": items()}]}),
    "vosk command": (None, {"monologues": [{"speaker": {"id": "unknown", "name": None}, "terms": items("text")}]}),
    "speechmatics live": (
        "S1",
        [
            {"message": "RecognitionStarted"},
            *({"message": kind, "results": speechmatics("S1")} for kind in ("AddPartialTranscript", "AddTranscript")),
        ],
    ),
    "speechmatics entity": (
        None,
        {
            "results": [
                {"type": "speaker_change"},
                {"type": "entity", "spoken_form": speechmatics("S9"), "written_form": speechmatics("UU")},
            ]
        },
    ),
    "whisperx segment speaker": ("A", {"segments": [{"speaker": "A", "words": items(score=float("nan"))}]}),
    "list of segments": (None, [{"start": 0, "end": 1, "words": items()}]),
    "list of words": (None, items()),
    "list of words as text": (None, items("text")),
    "transformers ctc": (None, {"chunks": [{"text": word, "timestamp": times} for word, *times in SPOKEN]}),
    "ctm": (None, ";; a comment\n\ncall\tA\t0\t.5\tada\tNA\ncall  A  0.75  0.25  king  -3.2 \n"),
    "rev nlp": ("3", "Token|Speaker|TS|endTS|punctuation\nada|3|0|0.5|\n<silence>|3|0.5|0.75|\nking|3|0.75|1|"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_words_times_and_pause(words, layout):
    speaker, content = LAYOUTS[layout]
    found = words(content)
    assert [word[:3] for word in found] == SPOKEN
    assert [(word.speaker, word.timed, word.pause_ms) for word in found] == [
        (speaker, True, 250),
        (speaker, True, None),
    ]


def test_whisper_has_no_pauses_even_between_segments(words):
    found = words({"segments": [{"seek": 0, "speaker": "A", "words": [item]} for item in items()]})
    assert [(word.timed, word.pause_ms, word.speaker) for word in found] == [(True, None, "A")] * 2


@pytest.mark.parametrize(("count", "pause"), [(5, 0), (80, None)])
def test_a_long_transcript_without_any_gap_has_unknown_pauses(words, count, pause):
    assert words("".join(f"call A {second} 1 word\n" for second in range(count)))[0].pause_ms == pause


def test_an_unknown_word_is_left_out_but_is_not_silence(words):
    found = words("call A 0 1 ada\ncall A 1.25 3 <unk>\ncall A 4.25 1 king\n")
    assert [(word.text, word.pause_ms) for word in found] == [("ada", 250), ("king", None)]


def test_a_word_without_times_is_kept_and_the_pauses_beside_it_are_unknown(words):
    first, last = items(score=1)
    found = words({"segments": [{"start": 0, "end": 3, "words": [first, {"word": "60"}, last, {"word": "70"}]}]})
    assert [(word.timed, word.pause_ms) for word in found] == [(True, None), (False, None)] * 2
    assert (found[-1].end, found[-1].approximate) == (3, True)


def test_fragments_join_as_they_were_written(words):
    pieces = [" L", "'esquelet", " Coca", "-", "Cola", " [*]", " és"]
    found = words({"segments": [{"words": [{"word": piece, "start": 0, "end": 1} for piece in pieces]}]})
    assert (len(found), join_words(found)) == (5, "L'esquelet Coca-Cola és")


def test_whisper_cpp_joins_a_character_split_between_tokens(words):
    def token(text, start):
        return b'{"text": "%s", "offsets": {"from": %d, "to": %d}, "p": 0.5}' % (text, start, start + 100)

    pieces = [b"[_BEG_]", b" Z\xc3", b"\xbcrich", b" \xe6\x9d", b"\xb1", "京".encode()]
    tokens = b",".join(token(piece, 100 * index) for index, piece in enumerate(pieces))
    found = words(b'{"transcription": [{"offsets": {}, "text": " x", "speaker": "1", "tokens": [%s]}]}' % tokens)
    assert [word[:3] for word in found] == [("Zürich", 0.1, 0.3), ("東", 0.3, 0.5), ("京", 0.5, 0.6)]
    assert (join_words(found), found[0].speaker) == ("Zürich 東京", "1")


@pytest.mark.parametrize(("first", "approximate"), [(" Ada", False), (" Ask Ada", True)])
def test_transformers_chunks_are_words_or_phrases_and_may_lack_an_end(words, first, approximate):
    found = words({"chunks": [{"text": first, "timestamp": [0, 1]}, {"text": " King", "timestamp": [1, None]}]})
    assert found[-2:] == [Word("Ada", 0, 1, approximate=approximate), Word("King", 1, approximate=approximate)]


def test_azure_stereo_copies_count_once_but_a_shared_goodbye_twice(words):
    doubled = [azure(channel, text, f"PT{at}M") for channel in (0, 1) for at, text in enumerate(["Hi.", "Bye."])]
    assert [word[:2] for word in words({"recognizedPhrases": doubled})] == [("Hi.", 0), ("Bye.", 60)]
    doubled[2]["nBest"] = [{"display": "Hello."}]
    assert texts(words({"recognizedPhrases": doubled})) == ["Hi.", "Hello.", "Bye.", "Bye."]


def test_channels_that_talk_at_once_keep_their_names_whole(words):
    lines = ["A 0 .4 ada", "B .2 .4 alan", "A .5 .4 king", "B .7 .4 turing", "A 5 1 bye"]
    found = words("".join(f"call {line}\n" for line in lines))
    assert [(word.text, word.pause_ms) for word in found] == [
        ("ada", 100), ("king", 4100), ("alan", 100), ("turing", None), ("bye", None),
    ]  # fmt: skip


def test_a_clock_that_starts_again_gives_a_warning_and_no_pause(words, caplog):
    assert words("call A 50 1 ada\ncall A 0 1 king\n")[0].pause_ms is None
    assert "backwards in 1 place" in caplog.text


def test_a_file_can_hold_several_recordings(save):
    path = save("one A 0 1 ada\ntwo A 0 1 alan\none A 1 1 king\n")
    assert {found.recording: texts(found.words) for found in read_transcripts(path)} == {
        "one": ["ada", "king"],
        "two": ["alan"],
    }
    with pytest.raises(InputError, match="several recordings"):
        read_transcript(path)
    path = save(run(*[{"segments": [{"text": "hi"}]}] * 2))
    assert [found.recording for found in read_transcripts(path)] == ["call", "call#2"]


def test_no_line_is_drawn_between_subtitle_cues(words):
    found = words("1\n00:00:01,000 --> 00:00:02,000\n- <i>AT&T's</i> Ada\n\n2\n00:00:09,000 --> 00:00:10,500\nKing")
    assert found == [Word(*word, approximate=True) for word in [("AT&T's", 1, 2), ("Ada", 1, 2), ("King", 9, 10.5)]]


def test_webvtt_voices_can_change_inside_a_cue_and_lines_can_repeat(words):
    found = words("WEBVTT\n\n00:01.000 --> 00:02.000\n<v A B>no</v> <v C>no\n\n00:02.000 --> 00:03.000\n<v C>no\n")
    assert [word.speaker for word in found] == ["A B", "C", "C"]


def test_youtube_lines_count_once(words):
    cues = [
        "00:00.000 --> 00:01.990\n \nask<00:01.000><c> ada</c>",
        "00:01.990 --> 00:02.000\nask ada\n ",
        "00:02.000 --> 00:04.000\nask ada\nking<00:03.000><c> now</c>",
    ]
    found = words("\n\n".join(["WEBVTT", *cues]))
    assert found == [Word("ask", 0, 1), Word("ada", 1, 1.99), Word("king", 2, 3), Word("now", 3, 4)]


@pytest.mark.parametrize(
    "texts_shown",
    [["<u>ask</u> ada now", "ask <u>ada</u> now", "ask ada <u>now</u>"], ["ask ada", "ask ada", "ask ada\nnow"]],
)
def test_srt_that_repeats_its_lines_gives_each_word_once(words, texts_shown):
    times = pairwise(["00:00:00,000", "00:00:01,990", "00:00:02,000", "00:00:03,000"])
    cues = (f"1\n{start} --> {end}\n{text}\n\n" for (start, end), text in zip(times, texts_shown, strict=True))
    assert texts(words("".join(cues))) == ["ask", "ada", "now"]


def test_highlighted_subtitles_keep_words_that_are_never_underlined(words):
    shown = ["<u>in</u> 1984 ada 7", "in 1984 ada 7", "in 1984 <u>ada</u> 7", "42", "<u>no</u>", "<u>no</u>"]
    cues = (f"00:0{at}.000 --> 00:0{at + 1}.000\n[SPEAKER_00]: {text}" for at, text in enumerate(shown))
    assert [(*word[:3], word.timed) for word in words("\n\n".join(["WEBVTT", *cues]))] == [
        ("in", 0, 1, True), ("1984", 0, 3, False), ("ada", 2, 3, True), ("7", 0, 3, False), ("42", 3, 4, False),
        ("no", 4, 5, True), ("no", 5, 6, True),
    ]  # fmt: skip


def long_textgrid(*intervals):
    entries = (f'intervals [1]:\nxmin = {start}\nxmax = {end}\ntext = "{text}"\n' for start, end, text in intervals)
    return (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 1\ntiers? <exists>\nsize = 2\n'
        'item []:\nitem [1]:\nclass = "IntervalTier"\nname = "words"\nxmin = 0\nxmax = 1\n'
        f"intervals: size = {len(intervals)}\n{''.join(entries)}"
        'item [2]:\nclass = "TextTier"\nname = "bell"\nxmin = 0\nxmax = 1\npoints: size = 1\n'
        'points [1]:\ntime = 0.5\nmark = "ding"\n'
    )


def test_textgrid_times_can_have_an_exponent_and_silence_can_start_before_zero(words):
    assert words(long_textgrid((-0.5, "6.25e-05", ""), ("6.25e-05", 1, "ada"))) == [Word("ada", 0.0000625, 1)]


def test_a_textgrid_word_that_starts_before_zero_does_not_lose_its_sign(words):
    with pytest.raises(InputError, match=r"line 16: an interval starts at -0\.5"):
        words(long_textgrid((-0.5, 1, "ada")))


def test_plain_text_ends_utterances_at_blank_lines_only(words):
    found = words("[Music] ask Ada\r\nKing !\r\n \r\nnow <b>")
    assert [(word.text, word.ends_utterance) for word in found] == [
        ("ask", False), ("Ada", False), ("King", True), ("now", False), ("<b>", True),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "content",
    [
        '" X B-ORG\nBig X I-ORG\nCo X E-ORG\n, X O\nAda X S-PER\n\nhi X O',
        "Big\tI-ORG\nCo\tI-ORG\nAda\tI-PER\n\nhi\tO\n",
        "# source\n1\tBig\tB-ORG\tO\n2\tCo\tI-ORG\tB-X\n3\tAda\tB-PER\tO\n\n1\thi\tO\tO\n",
    ],
)
def test_conll_tags_become_bio_and_sentences_utterances(words, content):
    assert [(word.text, word.tag, word.ends_utterance) for word in words(content)] == [
        ("Big", "B-ORG", False), ("Co", "I-ORG", False), ("Ada", "B-PER", True), ("hi", "O", True),
    ]  # fmt: skip


def test_conllu_reads_a_word_with_backward_times_as_untimed(words, caplog):
    assert words("1\tada\t_\tX\t_\t_\t0\troot\t_\tAlignBegin=900|AlignEnd=0\n") == [Word("ada", ends_utterance=True)]
    assert "1 word(s) end before they start" in caplog.text


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_corpus_rows_keep_their_own_words_and_pauses(tmp_path, name):
    spoken = [Word("ada", 0, 1, pause_ms=7, tag="B-PER"), Word(",", 5, 6, tag="O", ends_utterance=True)]
    transcripts = [Transcript(recording, spoken * 2) for recording in "ab"]
    write_rows((row for transcript in transcripts for row in to_rows(transcript)), tmp_path / name)
    assert list(read_transcripts(tmp_path / name)) == transcripts


def test_corpus_rows_in_a_json_list_are_named_after_the_file(save):
    assert read_transcript(save([{"tokens": ["ada"]}])) == Transcript("call", [Word("ada", ends_utterance=True)])


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("en-US", "en", False), ("english", "en", False), ("eng", "EN_gb", False), ("cmn-Hans-CN", "zh", False),
        ("Japanese", "en", True), ("de", "English", True), ("auto", "en", False), (None, "en", False),
        ("?!", "en", False),
    ],
)  # fmt: skip
def test_languages_compare_by_meaning(first, second, differ):
    assert languages_differ(first, second) == differ
