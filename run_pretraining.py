"""Pre-train BERT on masked words and pauses. The same as `pause-bert pretrain`."""

import sys

from pause_bert.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "pretrain")
    sys.exit(main())
