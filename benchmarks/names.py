"""Score `--names` on Earnings-21 with its distractor list: misheard names recovered, and corrections that are right."""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.names_calls import LIST, count_corrections, letters, pad_list, read_calls, table_cells, words
from datasets_scripts.earnings21 import METADATA, SYSTEMS
from datasets_scripts.sources import find_root
from pause_bert.names import NameMatcher, read_names
from pause_bert.tagging import load_tagger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True, help="the Earnings-21 folder, in its publisher's layout")
    parser.add_argument("--model", required=True, help="the tagger")
    parser.add_argument("--split", choices=["train", "validation", "test"], default="validation")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["kaldi", "amazon"])
    parser.add_argument("--pad-to", type=int, help="also score the list padded to this length with synthetic names")
    args = parser.parse_args()

    root, tagger = find_root(args.source, METADATA), load_tagger(args.model)
    names = [name.text for name in read_names(root / LIST)]
    matchers = [NameMatcher(names), *([NameMatcher(pad_list(names, args.pad_to))] if args.pad_to else [])]
    listed = {form: set(map(form, names)) for form in (words, letters)}
    print("| Output | Names | Recovered | Right | Recovered, spaces ignored | Right, spaces ignored |")
    print("| --- " * 6 + "|")
    for system in args.systems:
        calls = [(call, tagger.tag(call.transcript)) for call in read_calls(root, system, args.split)]
        for matcher in matchers:
            matched = [(call, matcher.match(tagged).entities) for call, tagged in calls]
            cells = [
                table_cells(sum((count_corrections(*pair, listed[form], form) for pair in matched), Counter()))
                for form in listed
            ]
            print(f"| {system} | {len(matcher.names):,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
