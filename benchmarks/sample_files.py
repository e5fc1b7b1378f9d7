"""Timed words written out in each kind of transcript format, so that the readers can be timed at any size."""

import json
from collections.abc import Callable, Sequence
from typing import Any

Timed = tuple[str, float, float]
Words = Sequence[Timed]


def _groups(words: Words) -> list[Words]:
    return [words[start : start + 12] for start in range(0, len(words), 12)]


def _text(words: Words) -> str:
    return " ".join(text for text, _, _ in words)


def _items(words: Words, keys: str = "word start end", time: Callable[[float], Any] = float) -> list[dict[str, Any]]:
    return [dict(zip(keys.split(), (text, time(start), time(end)), strict=True)) for text, start, end in words]


def _cues(words: Words, mark: str) -> str:
    def clock(seconds: float) -> str:
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}".replace(".", mark)

    cues = enumerate(_groups(words), 1)
    return "".join(f"{n}\n{clock(cue[0][1])} --> {clock(cue[-1][2])}\n{_text(cue)}\n\n" for n, cue in cues)


def _textgrid(words: Words) -> str:
    extent = f"0\n{words[-1][2]}\n"
    head = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{extent}<exists>\n1\n"IntervalTier"\n"words"\n'
    return f"{head}{extent}{len(words)}\n" + "".join(f'{start}\n{end}\n"{text}"\n' for text, start, end in words)


def _conllu(words: Words) -> str:
    blank = "_\t" * 7
    return "".join(
        "".join(
            f"{n}\t{text}\t{blank}AlignBegin={start * 1000:.0f}|AlignEnd={end * 1000:.0f}\n"
            for n, (text, start, end) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in _groups(words)
    )


def _alternatives(words: Words, **more: str) -> list[dict[str, Any]]:
    return [{"alternatives": [{"content": w}], "start_time": s, "end_time": e, **more} for w, s, e in words]


def _azure(words: Words) -> dict[str, Any]:
    items = [{"word": w, "offsetInTicks": s * 1e7, "durationInTicks": (e - s) * 1e7} for w, s, e in words]
    return {"offsetInTicks": words[0][1] * 1e7, "nBest": [{"words": items}]}


_JSON: dict[str, Callable[[Words], Any]] = {
    "whisper": lambda words: {"segments": [{"text": _text(g), "words": _items(g)} for g in _groups(words)]},
    "whisper-cpp": lambda words: {
        "transcription": [{"text": f" {w}", "offsets": {"from": s * 1000, "to": e * 1000}} for w, s, e in words]
    },
    "transformers": lambda words: {"chunks": [{"text": w, "timestamp": [s, e]} for w, s, e in words]},
    "amazon": lambda words: {"results": {"items": _alternatives(words)}},
    "speechmatics": lambda words: {"results": _alternatives(words, type="word")},
    "google": lambda words: {
        "results": [
            {"alternatives": [{"words": _items(g, "word startTime endTime", "{}s".format)}]} for g in _groups(words)
        ]
    },
    "azure": lambda words: {"recognizedPhrases": [_azure(group) for group in _groups(words)]},
    "deepgram": lambda words: {"results": {"channels": [{"alternatives": [{"words": _items(words)}]}]}},
    "assemblyai": lambda words: {"status": "completed", "words": _items(words, "text start end", lambda s: s * 1000)},
    "rev": lambda words: {"monologues": [{"elements": _items(words, "value ts end_ts")}]},
    "vosk": lambda words: {"result": _items(words)},
}
FORMATS: dict[str, Callable[[Words], str]] = {
    "ctm": lambda words: "".join(f"call 1 {start:.2f} {end - start:.2f} {text}\n" for text, start, end in words),
    "nlp": lambda words: (
        "token|speaker|ts|endTs\n" + "".join(f"{text}|1|{start}|{end}\n" for text, start, end in words)
    ),
    "txt": _text,
    "srt": lambda words: _cues(words, ","),
    "vtt": lambda words: "WEBVTT\n\n" + _cues(words, "."),
    "textgrid": _textgrid,
    "conllu": _conllu,
    "conll": lambda words: "".join("".join(f"{word[0]} O\n" for word in group) + "\n" for group in _groups(words)),
} | {f"{name}.json": lambda words, make=make: json.dumps(make(words)) for name, make in _JSON.items()}
