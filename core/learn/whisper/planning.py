"""From a recipe to its stages, each with its lessons in order and Trainer's arguments."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from transformers import Seq2SeqTrainingArguments, WhisperConfig

from singline.core.base.errors import ModelError, SinglineError
from singline.core.base.progress import Progress
from singline.core.base.wording import counted
from singline.core.learn.corpus.dataset import Utterance
from singline.core.learn.whisper.lessons import Lessons, Speller, joined
from singline.core.learn.whisper.recipe import Recipe
from singline.core.learn.whisper.sampler import Draw, draws
from singline.core.learn.whisper.stage import Stage, checkpoints_of

_WARM_UP = 0.1  # of the steps
_LOG_LINES = 50
_GPU_LOADERS = 4


class Planner:
    """`device` is a kind, as torch names it."""

    def __init__(
        self, start: Path, recipe: Recipe, device: str, save_every: int, progress: Progress
    ) -> None:
        settings, _ = WhisperConfig.get_config_dict(start)
        if settings.get("model_type") != "whisper":
            raise ModelError(f"{recipe.model} is not a Whisper model.")
        config = WhisperConfig.from_dict(settings)
        self._start, self._recipe, self._progress = start, recipe, progress
        self._speller = Speller(start, config, recipe.as_language)
        self._lessons = partial(Lessons, speller=self._speller, bands=config.num_mel_bins)
        self._arguments = partial(
            Seq2SeqTrainingArguments,
            optim="adamw_torch",
            learning_rate=recipe.rate_for(config.d_model),
            warmup_steps=_WARM_UP,
            per_device_train_batch_size=recipe.batch_for(config.d_model),
            per_device_eval_batch_size=recipe.batch_for(config.d_model),
            gradient_accumulation_steps=recipe.accumulate,
            fp16=device == "cuda",
            use_cpu=device == "cpu",
            dataloader_num_workers=_GPU_LOADERS if device == "cuda" else 0,
            dataloader_pin_memory=device == "cuda",
            seed=recipe.seed,
            # The lessons come in order, with every epoch laid out.
            train_sampling_strategy="sequential",
            num_train_epochs=1,
            save_steps=save_every,
            save_total_limit=2,
            prediction_loss_only=True,
            remove_unused_columns=False,
            ddp_find_unused_parameters=False,
            disable_tqdm=True,
            report_to="none",
        )
        sizes = self._arguments()
        self.step_size: int = sizes.train_batch_size * sizes.world_size * recipe.accumulate

    def stages(
        self,
        speech: Sequence[Utterance],
        singing: Sequence[Utterance],
        validation: Sequence[Utterance],
        result: Path,
    ) -> list[Stage]:
        recipe, start, stages = self._recipe, self._start, []
        if speech:
            epochs = recipe.speech_epochs or recipe.epochs
            lessons = self._ordered(speech, epochs, mix=None)
            arguments = self._arguments_for(result / "speech", lessons, validations=0)
            stages.append(Stage("speech", start, result / "speech", arguments, lessons, None, True))
            start = result / "speech"
        lessons = self._ordered(joined(singing, recipe.join_seconds), recipe.epochs, recipe.mix)
        unseen = self._fitting(joined(validation, recipe.join_seconds))
        tests = self._lessons(unseen, [Draw("transcribe", each) for each in range(len(unseen))])
        arguments = self._arguments_for(result, lessons, recipe.epochs if unseen else 0)
        return [*stages, Stage("singing", start, result, arguments, lessons, tests, False)]

    def _fitting(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        kept = [each for each in utterances if self._speller.fits(each, "transcribe")]
        if left_out := len(utterances) - len(kept):
            self._progress.notice(
                f"Left out {counted(left_out, 'sample')} with too much text for Whisper."
            )
        return kept

    def _ordered(self, utterances: Sequence[Utterance], epochs: int, mix: int | None) -> Lessons:
        if not (kept := self._fitting(utterances)):
            raise SinglineError("Every sample has more text than Whisper can write at once.")
        translated = [
            place
            for place, each in enumerate(kept)
            if mix and each.is_translated and self._speller.fits(each, "translate")
        ]
        if mix and not translated:
            raise SinglineError("No sample has a translation of all its text; use a lower --join.")
        size, seed = self.step_size, self._recipe.seed
        order = draws(len(kept), translated, mix=mix, step_size=size, epochs=epochs, seed=seed)
        return self._lessons(kept, order)

    def _arguments_for(
        self, result: Path, lessons: Lessons, validations: int
    ) -> Seq2SeqTrainingArguments:
        steps = len(lessons) // self.step_size
        return self._arguments(
            output_dir=str(checkpoints_of(result)),
            logging_steps=max(steps // _LOG_LINES, 1),
            eval_strategy="steps" if validations else "no",
            eval_steps=-(-steps // (validations or 1)),
        )
