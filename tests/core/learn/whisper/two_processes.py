"""Trains in two processes, each of which notes the task tokens of every batch that it is given.

usage: two_processes.py CORPUS MODEL OUT
"""

import json
import sys
from pathlib import Path

import torch
from accelerate import debug_launcher

from singline.core.base.progress import Progress
from singline.core.learn.whisper import planning, stage  # noqa: F401 (imported once, before forking)
from singline.core.learn.whisper.recipe import Recipe
from singline.core.learn.whisper.train import train_whisper


def main(corpus, model, out):
    batches, models = [], set()

    def note(module, arguments, keywords, output):
        if "labels" in keywords and module.training and hasattr(module, "proj_out"):
            batches.append(keywords["labels"].tolist())
            models.add(module)

    torch.set_num_threads(1)
    torch.nn.modules.module.register_module_forward_hook(note, with_kwargs=True)
    recipe = Recipe(str(model), epochs=4, batch_size=1, accumulate=2, mix=2)
    train_whisper(corpus, out / "model", recipe, Progress(), device="cpu")
    weights = sum(weight.sum().item() for weight in models.pop().parameters())
    (out / f"{torch.distributed.get_rank()}.json").write_text(json.dumps([batches, weights]))


if __name__ == "__main__":
    debug_launcher(main, tuple(map(Path, sys.argv[1:])), num_processes=2)
