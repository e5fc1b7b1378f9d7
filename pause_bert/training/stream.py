"""The order in which examples are trained on.

It depends on the seed and the total batch size alone, not on the number of processes, workers or accumulation steps.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, cycle, islice
from typing import Any

from torch.utils.data import IterableDataset, get_worker_info

from pause_bert.errors import InputError
from pause_bert.models.encoding import Example

_SORTED_BATCHES = 50  # this many batches at a time are sorted by length, which all but removes padding
_SHUFFLE_BUFFER = 20_000


class _Stream(IterableDataset):
    def __init__(self, arguments: Any) -> None:
        self.seed = data_seed(arguments)
        self.micro_batch = arguments.train_batch_size * arguments.world_size
        self.batch = self.micro_batch * arguments.gradient_accumulation_steps

    def _ordered(self, examples: Iterator[Example], draw: random.Random) -> Iterator[dict[str, Any]]:
        """Batches of like length in random order, each example with a seed, and only this worker's share."""
        worker, position = get_worker_info(), count()
        while group := sorted(islice(examples, self.batch * _SORTED_BATCHES), key=lambda x: len(x["input_ids"])):
            batches = [group[start : start + self.batch] for start in range(0, len(group), self.batch)]
            draw.shuffle(batches)
            for example in (example for batch in batches for example in batch):
                seed = draw.getrandbits(62)
                if worker is None or next(position) // self.micro_batch % worker.num_workers == worker.id:
                    yield example | {"seeds": seed}


class Epochs(_Stream):
    """Examples in memory. An epoch is filled up to whole batches with examples that it has had already."""

    def __init__(self, examples: Sequence[Example], arguments: Any) -> None:
        super().__init__(arguments)
        self.examples, self.epoch = examples, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return -(-len(self.examples) // self.batch) * self.batch

    def __iter__(self) -> Iterator[dict[str, Any]]:
        draw = random.Random(f"{self.seed} {self.epoch}")
        return self._ordered(islice(cycle(draw.sample(self.examples, len(self.examples))), len(self)), draw)


class Endless(_Stream):
    """Examples read as they are needed, pass after pass, through a shuffle buffer. `read` is given a seed."""

    def __init__(self, read: Callable[[str], Iterable[Example]], arguments: Any) -> None:
        super().__init__(arguments)
        self.read = read

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._ordered(self._shuffled(), random.Random(self.seed))

    def _shuffled(self) -> Iterator[Example]:
        for epoch in count():
            draw = random.Random(f"{self.seed} {epoch}")
            examples = iter(self.read(f"{self.seed} {epoch}"))
            buffer = list(islice(examples, _SHUFFLE_BUFFER))
            if not buffer:
                raise InputError("the training rows hold no words; check --train_file")
            for example in examples:
                index = draw.randrange(len(buffer))
                yield buffer[index]
                buffer[index] = example
            yield from draw.sample(buffer, len(buffer))


def data_seed(arguments: Any) -> int:
    """The seed of everything random about the data."""
    return int(arguments.seed if arguments.data_seed is None else arguments.data_seed)
