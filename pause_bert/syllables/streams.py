"""A second recognition of a recording, read as timed syllables or phones."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pause_bert.errors import InputError
from pause_bert.models.words import Transcript, Word
from pause_bert.syllables.alphabets import ALPHABETS, from_arpabet
from pause_bert.syllables.phones import Phones, split_ipa
from pause_bert.syllables.pronunciation import syllabify
from pause_bert.transcripts import read_text, read_transcripts
from pause_bert.transcripts.detection import text_format
from pause_bert.transcripts.draft import Malformed
from pause_bert.transcripts.formats import SUFFIXES, ctm, textgrid

KINDS = ("words", *ALPHABETS)
# A tier of syllables is taken before one of phones. MAS and MAU are what WebMAUS calls them.
_TIERS = [
    re.compile(rf"(?:(.*?)[ _:.-]+)??(?:{name})(?:[ _:@-]+(.+))?", re.I)
    for name in ("syll?|syllables?|syllabes?|silben?|mas", "phon|phones?|phon[eè]mes?|(?<!ort-)mau")
]
_NO_SOUND = re.compile(r"(?i:!?sil|spn|nsn|pau|epi)|sp|SP|h#|[_#*|]*|<.*>|\[.*\]|\+.*\+")
_WORD_POSITION = re.compile(r"_[BIES]$")  # Kaldi marks where in its word a phone stands
_IPA_LETTER = re.compile("[ðøŋœθ\u0250-\u02af]")
_SAMPA_MARK = re.compile(r"[@{~]|^[a-z]{1,2}[AEIORSUVZ]")


class Sound(NamedTuple):
    """A syllable or a phone. `track` is its channel, or the speaker of its tier."""

    start: float
    end: float
    phones: Phones
    track: str | None


class Stream(NamedTuple):
    """The sounds of one recording. `name` is for messages."""

    name: str
    sounds: Sequence[Sound]
    of_phones: bool  # or else of syllables


class _Labels(NamedTuple):
    items: Sequence[Word]
    are_sounds: bool = False  # the file says that they are not words


def read_stream(
    source: str | Path | Transcript, recording: str, language: str, kind: str | None = None, by_name: bool = False
) -> Stream:
    """The sounds of `recording` in a transcript, a file, or the file of a folder that is named after it.

    A file that holds one recording is taken whatever it calls it, unless `by_name` is set.
    """
    if kind not in (None, *KINDS):
        raise InputError(f"unknown kind of syllable stream {kind!r}; use one of {', '.join(KINDS)}")
    if isinstance(source, Transcript):
        return _stream(f"the stream {source.recording}", _Labels(source.words), language, kind)
    if not Path(source).exists():
        raise InputError(f"{source}: no such file or folder; check the path")
    if Path(source).is_dir():
        named = sorted(file for file in Path(source).iterdir() if file.stem == recording)
        named = [file for file in named if file.suffix.lower() in SUFFIXES] or named  # audio may lie beside it
        if len(named) != 1:
            raise InputError(f"{source}: has {len(named)} files named {recording}.*; keep one for each recording")
        source, by_name = named[0], False
    status = Path(source).stat()
    recordings = _read_file(Path(source), kind == "words", (status.st_ino, status.st_mtime_ns, status.st_size))
    if (by_name or len(recordings) != 1) and recording not in recordings:
        raise InputError(f"{source}: has no recording named {recording!r}; give a stream of the same recording")
    return _stream(str(source), recordings.get(recording) or next(iter(recordings.values())), language, kind)


@lru_cache(1)  # a file of many recordings is asked for each in turn
def _read_file(path: Path, as_words: bool, _version: object) -> dict[str, _Labels]:
    """The transcript readers clean words, which would lose a phone such as SAMPA's `{`, so labels are taken raw."""
    text = ""
    if path.is_file() and not as_words:
        with suppress(InputError):  # such as Parquet, which is for `read_transcripts` to read or refuse
            text = read_text(path)
    format = text_format(text, path.suffix.lower()) if text.strip() else None
    try:
        if format and format.read is textgrid.read and (items := _tier_items(text)):
            return {path.stem: _Labels(items, are_sounds=True)}
        if format and format.read is ctm.read:
            return {str(draft.recording): _Labels(list(draft.words)) for draft in ctm.read(text)}
    except Malformed as error:
        raise error.in_file(path) from None
    return {transcript.recording: _Labels(transcript.words) for transcript in read_transcripts(path)}


def _tier_items(text: str) -> list[Word]:
    tiers = textgrid.interval_tiers(text)
    for pattern in _TIERS:
        if items := [
            Word(label, start, end, channel=match[1] or match[2])
            for tier in tiers
            if (match := pattern.fullmatch(tier.name.strip()))
            for start, end, label in tier.intervals
        ]:
            return items
    return []


def _stream(name: str, labels: _Labels, language: str, kind: str | None) -> Stream:
    items = [item for item in labels.items if not _NO_SOUND.fullmatch(_WORD_POSITION.sub("", item.text))]
    if all(_WORD_POSITION.search(item.text) for item in items):
        items = [item._replace(text=item.text[:-2]) for item in items]
    timed = [(item.start, item.end, item) for item in items if item.timed and item.start is not None and item.end]
    if not timed:
        raise InputError(f"{name}: holds no timed syllables, phones or words; give a stream with a time for each")
    for start, end, item in timed:
        if not 0 <= start <= end < math.inf:
            raise InputError(f"{name}: {item.text!r} starts at {start} and ends at {end}; fix its times")
    texts = [item.text for *_, item in timed]
    kind = kind or _tell_kind(name, texts, labels.are_sounds)
    if kind == "words":
        said = zip(timed, syllabify(texts, language), strict=True)
        sounds = [sound for (a, b, item), parts in said for sound in _spread(a, b, parts, item.channel, language)]
        return Stream(name, sounds, of_phones=False)
    phones = {text: ALPHABETS[kind](text, language) for text in dict.fromkeys(texts)}
    if unknown := [text for text, found in phones.items() if found is None]:
        raise InputError(f"{name}: {unknown[0]!r} is not {kind}; correct it, or name another kind of stream")
    sounds = [Sound(start, end, found, item.channel) for start, end, item in timed if (found := phones[item.text])]
    # Some inventories have a few units of two phones, such as "ɑɹ". In speech, most syllables have several.
    return Stream(name, sounds, of_phones=sum(len(sound.phones) > 1 for sound in sounds) < len(sounds) / 4)


def _tell_kind(name: str, texts: Sequence[str], are_sounds: bool) -> str:
    def share(pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.search(text)) for text in texts) / len(texts)

    arpabet = {text for text in set(texts) if from_arpabet(text, "en") is not None}
    spelt = share(re.compile("^.$")) > 0.6
    if sum(text in arpabet for text in texts) > 0.95 * len(texts):
        return "arpabet"
    if share(_IPA_LETTER) > 0.1:
        return "ipa"
    if are_sounds or spelt or share(_SAMPA_MARK) > 0.1:
        examples = " ".join(texts[:6])
        raise InputError(f"{name}: cannot tell what '{examples:.60}' is written in; name its kind: {', '.join(KINDS)}")
    return "words"


def _spread(start: float, end: float, syllables: Sequence[str], track: str | None, language: str) -> Iterator[Sound]:
    """A word's syllables, sharing its time by their numbers of phones."""
    parts = [_syllable_phones(syllable, language) for syllable in syllables]
    step = (end - start) / max(sum(map(len, parts)), 1)
    for phones in parts:
        yield Sound(start, start + step * len(phones), phones, track)
        start += step * len(phones)


_syllable_phones = lru_cache(1 << 16)(split_ipa)
