"""Compare languages, which files give as codes (`en`, `en-US`, `en_us`, `eng`) or names (`english`)."""

import re
from functools import lru_cache

_UNDETERMINED = frozenset({"auto", "multi", "multilingual", "mul", "und", "unknown"})


def languages_differ(first: str | None, second: str | None) -> bool:
    """Whether both are known, and are not the same language."""
    if not first or not second:
        return False
    codes = _code(first), _code(second)
    return None not in codes and codes[0] != codes[1]


@lru_cache
def _code(language: str) -> str | None:
    import langcodes

    language = language.strip().lower()
    if language in _UNDETERMINED:
        return None
    try:
        is_code = re.fullmatch(r"[a-z]{2,3}([-_].*)?", language)
        found = langcodes.get(re.split("[-_]", language)[0]) if is_code else langcodes.find(language)
    except LookupError, ValueError:
        return None
    return found.prefer_macrolanguage().language
