"""From the items that a file lists to spoken words: checked, with pauses, and with each voice's turns whole."""

import logging
import math
import re
from collections.abc import Callable, Iterator, Sequence

from pause_bert.corpus.row import MAX_WORD_LENGTH
from pause_bert.models.normalization import normalize
from pause_bert.models.words import Word, measure_pauses
from pause_bert.transcripts.draft import Draft, Malformed
from pause_bert.transcripts.limits import MAX_SECONDS, MAX_WORDS

logger = logging.getLogger(__name__)

TURN_GAP_MS = 1000  # a voice that is silent this long gives way to another channel
NO_GAP_PAIRS = 50  # nobody says this many words without a gap, so the recogniser does not report them

_SILENCE = re.compile(r"[<\[](/?s|eps|sil|silence|pause|blank_audio)[>\]]|!sil", re.I)
_SOUND = re.compile(
    r"[<\[](unk|unknown|oov|spn|\w*[_-]?noise|inaudible|unintelligible|crosstalk|foreign|affirmative|laugh|laughs"
    r"|laughter|cough|clear_throat|breath|music|applause)[>\]][.,?!]*|\[\*\]",
    re.I,
)
_CAPTION_MARKS = "<>|♪♫"
_SURROGATE = re.compile("[\ud800-\udfff]")


def assemble(draft: Draft, name: str) -> list[Word]:
    """The spoken words of a draft. `name` is the file's, for warnings."""
    if draft.warning:
        logger.warning("%s: %s", name, draft.warning)
    words = _without([_check(word, count) for count, word in enumerate(draft.words, 1)], _is_silent)
    if draft.reports_pauses:
        # A sound such as <unk> is no word, but no silence either, so it stays until the pauses are measured.
        words = _with_pauses(words, name)
    return _whole_turns(_without(words, _is_sound))


def _check(word: Word, count: int) -> Word:
    text, start, end, confidence = word[:4]
    if count > MAX_WORDS:
        raise Malformed(f"past the limit of {MAX_WORDS:,} words; split the file", f"word {count}")
    if not isinstance(text, str):
        raise Malformed(f"its text is {text!r:.40}; give each word as a string", f"word {count}")
    if not (0 <= (start or 0) <= (MAX_SECONDS if end is None else end) <= MAX_SECONDS):
        problem = f"starts at {start} and ends at {end}; give seconds from 0 up, with the end after the start"
        raise Malformed(problem, f"word {count} ({text.strip():.30})")
    if len(text) > MAX_WORD_LENGTH:
        problem = f"longer than the limit of {MAX_WORD_LENGTH:,} characters; part words with spaces"
        raise Malformed(problem, f"word {count}")
    if not text.isascii() and _SURROGATE.search(text):
        raise Malformed("holds half of a Unicode character; export the transcript again", f"word {count}")
    if confidence is not None and not 0 <= confidence < math.inf:  # NaN from WhisperX, or a log score
        word = word._replace(confidence=None)
    if not text.isalnum() and (trimmed := " ".join(text.split())) != text:
        word = word._replace(text=trimmed)
    return word


def _is_sound(text: str) -> bool:
    return bool(_SOUND.fullmatch(text))


def _is_silent(text: str) -> bool:
    return bool(_SILENCE.fullmatch(text)) or not (normalize(text).strip(_CAPTION_MARKS) or _is_sound(text))


def _without(words: Sequence[Word], unwanted: Callable[[str], bool]) -> list[Word]:
    """Leave out some items. What they say of spacing, labels and utterances passes to the words beside them."""
    kept: list[Word] = []
    dropped: list[Word] = []
    for word in words:
        if not word.text[:1].isalnum() and unwanted(word.text):
            dropped.append(word)
            if word.ends_utterance and kept:
                kept[-1] = kept[-1]._replace(ends_utterance=True)
            continue
        if dropped:
            if word.attached and kept and all(mark.attached and not normalize(mark.text) for mark in dropped):
                kept[-1] = kept[-1]._replace(text=kept[-1].text + "".join(mark.text for mark in dropped))  # Coca-Cola
            elif word.attached:
                word = word._replace(attached=False)
            if word.tag and word.tag.startswith("I-") and any(mark.tag != word.tag for mark in dropped):
                word = word._replace(tag="B" + word.tag[1:])
            dropped = []
        kept.append(word)
    return kept


def _with_pauses(words: list[Word], name: str) -> list[Word]:
    measured = measure_pauses(words)
    pauses = [word.pause_ms for word in measured if word.pause_ms is not None]
    if len(pauses) >= NO_GAP_PAIRS and not any(pauses):
        return words
    jumps = list(_jumps_back(words))
    for index in jumps:
        measured[index] = words[index]
    if jumps:
        logger.warning(
            "%s: time runs backwards in %d place(s), first after word %d; the order is kept, the pause unknown",
            name,
            len(jumps),
            jumps[0] + 1,
        )
    return measured


def _jumps_back(words: Sequence[Word]) -> Iterator[int]:
    """The words after which their voice's clock goes back, by more than an overlap explains."""
    latest: dict[tuple[str | None, str | None], tuple[int, float]] = {}
    for index, word in enumerate(words):
        if word.start is not None and not word.approximate:
            voice = word.speaker, word.channel
            if voice in latest and word.start < latest[voice][1] - 1:
                yield latest[voice][0]
            latest[voice] = index, word.start


def _whole_turns(words: list[Word]) -> list[Word]:
    """Where channels talk at once, let each finish its turn, so that no word of another falls inside a name."""
    if len({word.channel for word in words}) < 2:
        return words
    turns: list[list[Word]] = []
    open_turns: dict[str | None, list[Word]] = {}
    for word in words:
        turn = open_turns.get(word.channel)
        if turn is None or word.start is None or 1000 * (word.start - (turn[-1].end or 0)) >= TURN_GAP_MS:
            turn = open_turns[word.channel] = []
            turns.append(turn)
        turn.append(word)
    return [word for turn in turns for word in turn]
