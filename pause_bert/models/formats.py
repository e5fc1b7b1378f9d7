"""The version of the checkpoint format, and the checkpoint used when none is named."""

FORMAT_VERSION = 1
DEFAULT_MODEL = "dslim/bert-base-NER-uncased"


def check_format_version(version: int) -> None:
    """Refuse a checkpoint that a later release wrote."""
    if version > FORMAT_VERSION:
        raise ValueError(
            f"this checkpoint has format version {version}, and this pause-bert reads up to {FORMAT_VERSION}; "
            "upgrade pause-bert, or load an earlier revision of the model"
        )
