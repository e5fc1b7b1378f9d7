"""Flags that several commands share."""

from argparse import ArgumentParser


def add_model_options(parser: ArgumentParser, device: bool = True) -> None:
    """How a model is loaded."""
    parser.add_argument("--revision", help="the model's branch, tag or commit on the Hub")
    parser.add_argument("--trust-remote-code", action="store_true", help="let a model run Python code of its own")
    if device:
        parser.add_argument("--device", help="cpu, cuda, cuda:1 or mps")


def add_syllable_options(parser: ArgumentParser) -> None:
    """A second, timed recognition of the same audio."""
    add, kinds = parser.add_argument, ("words", "ipa", "arpabet", "sampa")
    add("--syllables", metavar="FILE", help="timed syllables, phones or words of the same audio, or a folder of them")
    add("--syllables-kind", type=str.lower, choices=kinds, help="default: by content")
