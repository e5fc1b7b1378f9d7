"""The `pause-bert` command. Each subcommand is a module here with `main(argv) -> int`, imported only when called."""

import argparse
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pause_bert.errors import InputError

COMMANDS = {
    "tag": "find timed entities in transcripts or audio",
    "convert": "turn transcripts into corpus rows",
    "pretrain": "pre-train an encoder on words and pauses",
    "train": "train a tagger",
    "evaluate": "score entities against a labelled reference",
    "analyze": "report the pauses around entities",
    "compare": "compare encoders over several seeds",
    "export": "write a tagger as ONNX, which tags without torch",
    "publish": "put a checkpoint or a corpus on the Hugging Face Hub",
}


def report(error: Exception) -> None:
    """Print an error as one line on standard error."""
    named = isinstance(error, OSError) and error.filename
    message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else str(error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC and not named:
        message = "cannot write the output: the disk is full; free some space"
    print("pause-bert: error:", " ".join(message.split()), file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="pause-bert",
        description="Named entities, with their times, in speech transcripts.",
        epilog="commands:\n" + "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="see `pause-bert COMMAND --help`")
    if argv is None:  # as a program
        argv = sys.argv[1:]
        # Imports and transcripts make millions of lasting objects, which the collector would walk again and again.
        gc.set_threshold(200_000, 10, 10)
        # Or loading a model that has only pickled weights would open a pull request on its repository.
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    command = parser.parse_args(argv[:1]).command
    try:
        status: int = import_module(f"pause_bert.cli.{command}").main(list(argv[1:]))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again as it flushes at exit
        return 141
    except (InputError, OSError) as error:
        report(error)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
