"""The most that a transcript file may hold. A hundred hours of speech is about a million words."""

MAX_FILE_BYTES = 512 * 2**20
MAX_WORDS = 5_000_000
MAX_NESTING = 500  # Python's JSON parser gives up somewhere above this, depending on its version
MAX_SECONDS = 10**10  # room for times counted from 1970
