"""SRT and WebVTT, including YouTube's rolling captions with a time before each word."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, segment_words

_TIMING = re.compile(r"\d+:\d+:\d+[,.]\d+\s*-->")
_INLINE_TIME = re.compile(r"<((?:\d+:)?\d\d:\d\d\.\d+)>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"<[^<>]*>")
_UNDERLINED = re.compile(r"<u>([^<>]*)</u>")
_SPEAKER_PREFIX = re.compile(r"\A\[[^\]]*\]: ")  # WhisperX's


class _Cue(NamedTuple):
    start: float
    end: float
    text: str  # with WebVTT's tags and escapes


def matches_webvtt(lines: list[str]) -> bool:
    return lines[0].upper().startswith("WEBVTT")


def matches_srt(lines: list[str]) -> bool:
    return any(map(_TIMING.match, lines[:3]))


def read_webvtt(text: str) -> Iterator[Draft]:
    if not matches_webvtt([text.lstrip()]):
        raise Malformed("the header is missing; start the file with WEBVTT", "line 1")
    yield _read("WEBVTT" + text.lstrip()[6:], "vtt", _leading_lines(text))


def read_srt(text: str) -> Iterator[Draft]:
    # webvtt-py would take what is left of the last cue for more text of the one before it.
    cut = re.search(r"\n\n\d+(?:\n([\d:,.> -]+))?\Z", text[-200:].rstrip())
    if cut and not re.search(r"--> *\d+:\d+:\d+[,.]\d{3}", cut[1] or ""):
        raise Malformed("cut short before the text of a cue; export it again", "last line")
    index = "1\n" if _TIMING.match(text.lstrip()) else ""  # webvtt-py needs the first cue's number
    yield _read(index + text.lstrip(), "srt", _leading_lines(text) - bool(index))


def _leading_lines(text: str) -> int:
    return text.count("\n", 0, len(text) - len(text.lstrip()))


def _read(text: str, format: str, lines_before: int) -> Draft:
    import webvtt

    try:
        parsed = webvtt.from_string(text, format=format)
    except webvtt.WebVTTError as error:
        problem = f"{error!s:.100}; give each cue a line of times, then its text"
        raise Malformed(problem, f"line {max(lines_before, 0) + 1}") from None
    for issue in parsed.parse_issues:
        if not issue.message.startswith("Cue without text"):
            problem = f"{' '.join(issue.lines)!r:.60} is not a cue; give each cue a line of times, then its text"
            raise Malformed(problem, f"line {lines_before + issue.line}")
    language = next((line[9:].strip() for line in parsed.metadata if line.startswith("Language:")), None)
    cues = [
        _Cue(cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000, cue.raw_text) for cue in parsed.captions
    ]
    # An inline time is a start. The end is only the next start, so it says nothing of pauses.
    return Draft(_words(cues), language, reports_pauses=False)


def _words(cues: Sequence[_Cue]) -> Iterator[Word]:
    if any(_moves_underline(*pair) for pair in pairwise(cue for cue in cues if "<u>" in cue.text)):
        for _, repeats in groupby(cues, key=lambda cue: "".join(_plain(cue.text).split())):
            yield from _highlighted_words(list(repeats))
        return
    # YouTube shows each line again above the next one. Its SRT has no inline times, but the same 10 ms echoes.
    rolling = any(_INLINE_TIME.search(cue.text) for cue in cues) or any(_echoes(*pair) for pair in pairwise(cues))
    shown: list[str] = []
    for start, end, text in cues:
        lines = [line for line in text.split("\n") if _plain(line).strip()]
        if rolling and lines and _plain(lines[0]).split() == shown and not _INLINE_TIME.search(lines[0]):
            lines = lines[1:]
        if lines:
            shown = _plain(lines[-1]).split()
            yield from _cue_words(" ".join(lines), start, end)


def _moves_underline(before: _Cue, cue: _Cue) -> bool:
    """Whisper's --highlight_words repeats a cue for each of its words, with that word underlined."""
    return before.text != cue.text and _plain(before.text) == _plain(cue.text)


def _highlighted_words(repeats: Sequence[_Cue]) -> Iterator[Word]:
    """The words of one subtitle. WhisperX never underlines a word that it could not time, such as a number."""
    marked = [(cue, match) for cue in repeats if (match := _UNDERLINED.search(cue.text))]
    since, until = repeats[0].start, repeats[-1].end
    rest = "" if marked else _plain(repeats[0].text)
    done = 0
    for cue, match in marked:
        before, word = _plain(_SPEAKER_PREFIX.sub("", cue.text[: match.start()])), _plain(match[1])
        if len(before) < done:  # the same subtitle is said again
            yield from segment_words(rest, since, until)
            done = 0
        yield from segment_words(before[done:], since, until)
        yield Word(word, cue.start, cue.end)
        done, rest = len(before) + len(word), _plain(cue.text[match.end() :])
    yield from segment_words(_SPEAKER_PREFIX.sub("", rest), since, until)


def _echoes(before: _Cue, cue: _Cue) -> bool:
    repeated = before.text.strip().endswith(cue.text.strip()) and len(cue.text.split()) > 1
    return repeated and round(cue.end - cue.start, 3) == 0.01


def _cue_words(text: str, start: float, end: float) -> Iterator[Word]:
    pieces = _INLINE_TIME.split(text)
    times = [start, *map(_seconds, pieces[1::2]), end]
    speaker = None
    for piece, since, until in zip(pieces[::2], times, times[1:], strict=False):
        words: list[Word] = []
        for index, part in enumerate(_VOICE.split(piece)):
            if index % 2:
                speaker = html.unescape(part).strip() or None
            else:  # YouTube's last inline time can lie past the end of its cue
                words += segment_words(_plain(part), since, max(since, until) if pieces[1:] else until, speaker)
        yield from [words[0]._replace(approximate=False)] if pieces[1:] and len(words) == 1 else words


def _plain(text: str) -> str:
    return html.unescape(_TAG.sub("", text))


def _seconds(clock: str) -> float:
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":")))), 3)
