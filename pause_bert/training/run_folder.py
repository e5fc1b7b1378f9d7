"""A run's output folder: never overwritten unasked, and resumable after a kill at any moment."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers import TrainerCallback
from transformers.trainer_utils import rotate_checkpoints

from pause_bert.errors import InputError
from pause_bert.files import new_file
from pause_bert.models.model_card import GENERATED_MARK, model_card

_UNFINISHED = "unfinished-run.json"
_WHOLE = "whole"  # written into a checkpoint last
_STAGING = ".partial-model"
_ARGUMENTS = "training_args.bin"  # a pickle that nothing reads, with local paths and --hub_token in it
_RESULTS = ("all_results.json", "predictions.jsonl")


class RunFolder(TrainerCallback):
    """Guards `--output_dir`, and marks each checkpoint once every process has written its part."""

    def __init__(self, arguments: Any, inputs: list[str | None]) -> None:
        self.arguments, self.path = arguments, Path(arguments.output_dir)
        # Trainer would delete the last whole checkpoint before the new one is marked.
        self.keep, arguments.save_total_limit = arguments.save_total_limit, None
        replaced = {path.resolve() for path in (self.path, *self._checkpoints())}
        if any(name and Path(name).resolve() in replaced for name in inputs):
            raise InputError(f"{self.path}: is also an input, or holds one; choose another --output_dir")
        if self.path.is_file():
            raise InputError(f"{self.path}: is a file; choose another --output_dir")
        used = self.path.is_dir() and any(not file.name.startswith(".partial-") for file in self.path.iterdir())
        self.named = self._named_checkpoint(str(arguments.resume_from_checkpoint or "false"))
        # A checkpoint from elsewhere is no reason to replace what is here.
        self.continues = self.named is not None and self.named.resolve() in replaced
        if used and not (arguments.overwrite_output_dir or self.continues or (self.path / _UNFINISHED).exists()):
            raise InputError(f"{self.path}: is not empty; choose another --output_dir or pass --overwrite_output_dir")

    def begin(self, settings: Mapping[str, Any]) -> str | None:
        """Claim the folder for a run with these settings, and return the checkpoint to resume from, if any."""
        arguments, marker = self.arguments, self.path / _UNFINISHED
        settings = json.loads(json.dumps(settings, default=str))
        earlier = json.loads(marker.read_bytes()) if marker.exists() else settings
        changed = [name for name in settings if earlier.get(name) != settings[name]]
        if changed and not (arguments.overwrite_output_dir or self.continues):
            raise InputError(
                f"{self.path}: holds an unfinished run with another {changed[0]} ({earlier.get(changed[0])}); "
                "repeat its command to resume it, or pass --overwrite_output_dir"
            )
        # Repeating a killed command resumes it, even if that command has --overwrite_output_dir in it.
        resumes = marker.exists() and not changed
        self._wait()
        if arguments.should_save:
            for checkpoint in self._checkpoints():
                if not (self.continues or (resumes and (checkpoint / _WHOLE).exists())):
                    shutil.rmtree(checkpoint)
            with new_file(marker, overwrite=True) as scratch:
                scratch.write_text(json.dumps(settings, indent=2), encoding="utf-8")
        self._wait()
        start = self.named or self._last_whole()
        return str(start) if start else None

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._wait()
        if args.should_save:
            checkpoint = self.path / f"checkpoint-{state.global_step}"
            (checkpoint / _ARGUMENTS).unlink(missing_ok=True)
            (checkpoint / _WHOLE).touch()
            rotate_checkpoints(str(self.path), self.keep, state.best_model_checkpoint)

    def finish(self, trainer: Any, files: Mapping[str, bytes]) -> None:
        """Save the model, its card and `files`. The config moves in last, so a folder that has one is whole."""
        staging = self.path / _STAGING
        if self.arguments.should_save:
            shutil.rmtree(staging, ignore_errors=True)
        trainer.save_model(str(staging), _internal_call=True)
        if self.arguments.should_save:
            (staging / _ARGUMENTS).unlink()
            card = self.path / "README.md"
            if not card.exists() or GENERATED_MARK.encode() in card.read_bytes():
                # Only the folder's own name, since a card that is edited later is published as it stands.
                config = json.loads((staging / "config.json").read_bytes())
                files = {**files, card.name: model_card(config, self.path.resolve().name).encode()}
            for name, content in files.items():
                (staging / name).write_bytes(content)
            for name in ("config.json", "model.onnx", "model.crfsuite", *_RESULTS):
                (self.path / name).unlink(missing_ok=True)
            for file in sorted(staging.iterdir(), key=lambda file: file.name == "config.json"):
                file.replace(self.path / file.name)
            staging.rmdir()
            (self.path / _UNFINISHED).unlink()
        self._wait()

    def _named_checkpoint(self, value: str) -> Path | None:
        """What `--resume_from_checkpoint` names: a folder, or true for the last whole one here."""
        if value.lower() in ("true", "false"):
            return self._last_whole() if value.lower() == "true" else None
        if not Path(value, "trainer_state.json").is_file():
            raise InputError(f"{value}: is not a whole checkpoint; name a checkpoint-N folder of a run")
        return Path(value)

    def _last_whole(self) -> Path | None:
        return next((path for path in reversed(self._checkpoints()) if (path / _WHOLE).exists()), None)

    def _checkpoints(self) -> list[Path]:
        found = [path for path in self.path.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name)]
        return sorted(found, key=lambda path: int(path.name.split("-")[1]))

    def _wait(self) -> None:
        self.arguments.distributed_state.wait_for_everyone()
