"""Draw the mean pauses of some corpora beside the published ones, from the reports of `analyze --format json`."""

import argparse
import json
from pathlib import Path

from pause_bert.analysis.figures import means_figure
from pause_bert.analysis.tables import MAIN_POSITIONS

# Dendukuri et al. (2021): milliseconds before, inside and after entities, in requests to a voice assistant.
PUBLISHED = {"Published, English requests": (33.99, 15.21, 38.08), "Published, French requests": (55.04, 18.17, 63.86)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, help="each is named after its file")
    parser.add_argument("-o", "--output", required=True, type=Path, help="a .png or .svg file, which is replaced")
    arguments = parser.parse_args()
    positions = {path.stem: json.loads(path.read_bytes())["positions"] for path in arguments.reports}
    means = {name: [of[position]["mean_ms"] for position in MAIN_POSITIONS] for name, of in positions.items()}
    means_figure({**PUBLISHED, **means}).savefig(arguments.output, dpi=110)


if __name__ == "__main__":
    main()
