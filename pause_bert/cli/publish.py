"""`pause-bert publish`."""

import argparse
from pathlib import Path

from pause_bert.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="pause-bert publish", description="Put a checkpoint or a corpus on the Hub.")
    parser.add_argument("folder", type=Path, help="a finished run's folder or, with --corpus, a converted corpus")
    parser.add_argument("repo", help="the repository, such as my-team/call-tagger")
    parser.add_argument("--tag", help="a new tag for this version, such as v1.0")
    parser.add_argument("--public", action="store_true", help="make a new repository public; by default it is private")
    parser.add_argument("--corpus", action="store_true", help="publish the folder's rows, as a dataset")
    parser.add_argument(
        "--license", help="the licence, such as cc-by-4.0; a corpus needs one, here or in its README.md"
    )
    parser.add_argument("--credit", help="a sentence that credits a corpus's source, if it has no README.md")
    args = parser.parse_args(argv)
    if args.credit and not args.corpus:
        parser.error("--credit is for --corpus; for a checkpoint, edit its README.md")
    if not (args.corpus or (args.folder / "config.json").is_file()):
        raise InputError(
            f"{args.folder}: has no config.json; name a finished run's folder, or pass --corpus for a corpus"
        )

    from pause_bert.hub import publish, publish_corpus

    options = {"tag": args.tag, "license": args.license, "private": False if args.public else None}
    if args.corpus:
        print(publish_corpus(args.folder, args.repo, credit=args.credit, **options))
    else:
        print(publish(args.folder, args.repo, **options))
    return 0
