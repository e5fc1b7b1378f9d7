"""Real files from each recogniser, against counts that were made without this code."""

import pytest

from pause_bert.transcripts import read_transcript


def summary(words):
    def seconds(time):
        return "" if time is None else f"{time:.3f}"

    return {
        "words": str(len(words)),
        "timed": str(sum(word.timed for word in words)),
        "first_word": words[0].text,
        "last_word": words[-1].text,
        "first_start_s": seconds(words[0].start),
        "last_end_s": seconds(words[-1].end),
        "speakers": str(len({word.speaker for word in words} - {None})),
    }


def test_every_sample_has_the_expected_words(samples):
    found = {name: summary(read_transcript(path).words) for name, (path, _) in samples.items()}
    assert found == {name: expected for name, (_, expected) in samples.items()}


def test_the_name_of_a_file_does_not_choose_its_format(samples, tmp_path):
    for path, _ in samples.values():
        disguised = tmp_path / "my call.txt"
        disguised.write_bytes(path.read_bytes())
        assert read_transcript(disguised).words == read_transcript(path).words, path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(samples, tmp_path, encoding):
    for path, _ in samples.values():
        if "utf16" not in path.name:
            saved = tmp_path / path.name
            saved.write_text(f"\n{path.read_text('utf-8')}\n\n", encoding, newline="\r\n")
            assert read_transcript(saved) == read_transcript(path), path


def test_pauses_are_known_only_where_the_recogniser_reports_them(samples):
    with_pauses = {
        name.split("/")[0]
        for name, (path, _) in samples.items()
        if any(word.pause_ms is not None for word in read_transcript(path).words)
    }
    assert with_pauses.isdisjoint({"whisper", "faster-whisper", "openai-api", "whisper-cpp", "webvtt", "srt"})
    assert with_pauses >= {"whisperx", "aws", "deepgram", "ctm", "vosk", "revai", "speechmatics", "textgrid", "conllu"}
