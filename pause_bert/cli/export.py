"""Write a neural tagger as ONNX. `pause-bert tag --model FOLDER` then runs it without torch."""

import argparse

from pause_bert.cli.options import add_model_options


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="pause-bert export", description=__doc__)
    parser.add_argument("model", help="one of our taggers or a stock one: its folder or Hub name")
    parser.add_argument("folder", help="the new folder to write")
    add_model_options(parser, device=False)
    args = parser.parse_args(argv)

    from pause_bert.tagging.export import export

    export(args.model, args.folder, revision=args.revision, trust_remote_code=args.trust_remote_code)
    return 0
