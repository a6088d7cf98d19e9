"""One run of `Seq2SeqTrainer`, from a checkpoint to a folder that `singline transcribe` loads."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import (
    PrinterCallback,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    TrainerCallback,
    TrainerState,
    WhisperForConditionalGeneration,
    WhisperProcessor,
)
from transformers.utils import logging

from singline.core.base.progress import Progress
from singline.core.learn.whisper.lessons import Lessons, collate

_LAST_FILE = "config.json"  # a folder is taken for a model only once it has this
_HISTORY = "trainer_state.json"


class Stage(NamedTuple):
    name: str
    start: Path  # the checkpoint that it begins from
    result: Path
    arguments: Seq2SeqTrainingArguments
    lessons: Lessons  # in order, through every epoch
    validation: Lessons | None
    freeze_encoder: bool


def is_finished(result: Path) -> bool:
    return (result / _LAST_FILE).is_file()


def checkpoints_of(result: Path) -> Path:
    return result / "checkpoints"


def run_stage(stage: Stage, progress: Progress) -> None:
    logging.disable_progress_bar()
    processor = WhisperProcessor.from_pretrained(stage.start)
    # Large checkpoints are stored in fp16, but mixed precision updates weights in fp32.
    model = WhisperForConditionalGeneration.from_pretrained(
        stage.start, dtype=torch.float32, use_safetensors=True
    )
    model.model.encoder.embed_positions.requires_grad_(False)  # sinusoids, never learnt
    if stage.freeze_encoder:
        model.freeze_encoder()
    trainer = Seq2SeqTrainer(
        model,
        stage.arguments,
        data_collator=collate,
        train_dataset=stage.lessons,
        eval_dataset=stage.validation,
        callbacks=[_Reporter(stage.name, progress)],
    )
    # Whisper averages its own loss, which Trainer would otherwise sum over devices and batches.
    trainer.model_accepts_loss_kwargs = False
    trainer.remove_callback(PrinterCallback)
    checkpoints = checkpoints_of(stage.result)
    if latest := _latest(checkpoints):
        progress.notice(f"Resuming from {latest}.")
    trainer.train(resume_from_checkpoint=str(latest) if latest else None)
    draft = checkpoints / "result"
    trainer.save_model(str(draft))
    trainer.accelerator.wait_for_everyone()
    if trainer.is_world_process_zero():
        processor.save_pretrained(draft)
        trainer.state.save_to_json(str(draft / _HISTORY))
        (draft / "training_args.bin").unlink()  # a pickle, which nobody should be asked to trust
        for file in sorted(draft.iterdir(), key=lambda file: file.name == _LAST_FILE):
            file.replace(stage.result / file.name)
        shutil.rmtree(checkpoints)
    trainer.accelerator.wait_for_everyone()


def _latest(checkpoints: Path) -> Path | None:
    """Trainer writes its state last, so a checkpoint that was cut off has none to read."""
    whole = {}
    for folder in checkpoints.glob("checkpoint-*"):
        with suppress(OSError, ValueError):
            whole[TrainerState.load_from_json(str(folder / _HISTORY)).global_step] = folder
    return whole[max(whole)] if whole else None


class _Reporter(TrainerCallback):
    def __init__(self, name: str, progress: Progress) -> None:
        self._name = name
        self._progress = progress

    def on_step_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._progress.step(f"Training on {self._name}", state.global_step, state.max_steps)

    def on_log(self, args: Any, state: TrainerState, control: Any, **given: Any) -> None:
        for key, name in (("loss", "loss"), ("eval_loss", "validation loss")):
            if key in given["logs"]:
                where = f"Step {state.global_step:,} of {state.max_steps:,}"
                self._progress.notice(f"{where}: {name} {given['logs'][key]:.3f}.")
