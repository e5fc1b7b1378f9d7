"""Working from the cache when the Hub cannot be reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def offline_if_unreachable(name: str) -> Iterator[None]:
    """Load `name` in the Hub client's offline mode if one request gets no answer.

    Otherwise the client would retry for half a minute, aloud, for each file that is not in the cache.
    """
    if Path(name).exists():
        yield
        return
    from huggingface_hub import constants, get_session

    was_offline = constants.HF_HUB_OFFLINE
    try:
        get_session().head(f"{constants.ENDPOINT}/", timeout=constants.HF_HUB_ETAG_TIMEOUT, follow_redirects=False)
    except Exception:  # the client's transport errors have no base class of its own
        constants.HF_HUB_OFFLINE = True
    try:
        yield
    finally:
        constants.HF_HUB_OFFLINE = was_offline
