"""The configuration class, under the name that it has in a checkpoint."""

from pause_bert import PauseBertConfig

__all__ = ["PauseBertConfig"]
