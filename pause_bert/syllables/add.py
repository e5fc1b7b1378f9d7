"""Give words their syllables: from pronunciation, or by time from a second recognition of the same audio."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from pause_bert.corpus import Row, row_words
from pause_bert.errors import InputError
from pause_bert.models.words import Transcript, Word
from pause_bert.syllables.overlap import owners
from pause_bert.syllables.phones import language_code, syllable_ranges
from pause_bert.syllables.pronunciation import syllabify, word_syllables
from pause_bert.syllables.streams import Sound, Stream, read_stream


def add_syllables(
    transcript: Transcript,
    language: str = "en",
    stream: str | Path | Transcript | None = None,
    kind: str | None = None,
    *,
    by_name: bool = False,
) -> Transcript:
    """The transcript with `Word.syllables` filled.

    With a `stream`, each timed word gets the sounds that overlap it, which may be none. Any other word keeps its
    syllables, or gets those of its pronunciation. `kind` is one of `streams.KINDS`; SAMPA needs it.
    Set `by_name` when one `stream` serves several transcripts, so that none gets the sounds of another.
    """
    words, language = transcript.words, language_code(language)
    heard = {}
    if stream is not None and words:
        timed = sum(word.timed for word in words)
        if not timed:
            raise InputError(f"{transcript.recording}: has no word times, so no syllables can be assigned by time")
        sounds = read_stream(stream, transcript.recording, language, kind, by_name)
        heard = assign(words, sounds, language)
        if (covered := sum(map(bool, heard.values()))) < timed / 4:
            raise InputError(
                f"{sounds.name}: overlaps only {covered} of the {timed} timed words of {transcript.recording}; "
                "give a stream of the same recording, with times in seconds"
            )
    words = [word._replace(syllables=heard[index]) if index in heard else word for index, word in enumerate(words)]
    filled = zip(words, word_syllables(words, language), strict=True)
    return replace(transcript, words=[word._replace(syllables=syllables) for word, syllables in filled])


def with_syllables(rows: Iterable[Row], language: str = "en") -> Iterator[Row]:
    """The rows, with the syllables of its pronunciation for each word whose own are null."""
    for row in rows:
        own = row["syllables"] or [None] * len(row["words"])
        if None in own:
            said = syllabify(row["words"], language)
            own = [list(spoken) if given is None else given for given, spoken in zip(own, said, strict=True)]
        yield row | {"syllables": own}


def with_stream(
    rows: Iterable[Row], language: str, stream: str | Path, kind: str | None = None, *, by_name: bool = False
) -> Iterator[Row]:
    """The rows, with the syllables that `add_syllables` takes from a stream for each of their recordings."""
    for recording, group in groupby(rows, lambda row: row["recording"]):
        own = list(group)
        transcript = Transcript(recording, [word for row in own for word in row_words(row)])
        words = iter(add_syllables(transcript, language, stream, kind, by_name=by_name).words)
        for row in own:
            yield row | {"syllables": [list(next(words).syllables or ()) for _ in row["words"]]}


def assign(words: Sequence[Word], stream: Stream, language: str) -> dict[int, tuple[str, ...]]:
    """The syllables of each timed word, by its index. Single phones go to their word first, and are joined there."""
    found: dict[int, list[Sound]] = {}
    for times, sounds in _tracks(words, stream.sounds):
        indices = list(times)
        found |= {index: [] for index in indices}
        intervals = [(sound.start, sound.end) for sound in sounds]
        for word, sound in owners(list(times.values()), intervals, share=not stream.of_phones):
            found[indices[word]].append(sounds[sound])
    if not stream.of_phones:
        return {index: tuple("".join(sound.phones) for sound in sounds) for index, sounds in found.items()}
    runs = {index: [phone for sound in sounds for phone in sound.phones] for index, sounds in found.items()}
    return {
        index: tuple("".join(phones[start:end]) for start, end in syllable_ranges(phones, language))
        for index, phones in runs.items()
    }


def _tracks(
    words: Sequence[Word], sounds: Sequence[Sound]
) -> Iterator[tuple[dict[int, tuple[float, float]], Sequence[Sound]]]:
    """The times of words, with the sounds that they may take.

    People talk at once, so a stream's channels or tiers are kept apart if the words' channels or speakers name them.
    """
    tracks: dict[str | None, list[Sound]] = defaultdict(list)
    for sound in sounds:
        tracks[sound.track].append(sound)
    names: list[str | None] = [None] * len(words)
    for labels in ([word.channel for word in words], [word.speaker for word in words]):
        if len(tracks) > 1 and tracks.keys() >= set(labels):
            names = labels
            break
    else:
        tracks = {None: list(sounds)}
    times: dict[str | None, dict[int, tuple[float, float]]] = defaultdict(dict)
    for index, (word, name) in enumerate(zip(words, names, strict=True)):
        if word.timed and word.start is not None and word.end is not None:
            times[name][index] = word.start, word.end
    return ((times[name], tracks[name]) for name in times)
