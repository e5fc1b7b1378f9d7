"""Train, score and run the tagger. The same as `pause-bert train`."""

import sys

from pause_bert.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "train")
    sys.exit(main())
