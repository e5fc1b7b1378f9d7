"""The error that users see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line: the file, the place and the fix."""


def missing_extra(feature: str, extra: str) -> InputError:
    """The error for a feature whose optional dependencies are not installed."""
    return InputError(f"{feature} needs the '{extra}' extra: run pip install '.[{extra}]' in a pause-bert checkout")
