"""The whole job: check the inputs, and run one stage or two, resuming where a run stopped."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from singline.core.base.errors import OutputError, SinglineError
from singline.core.base.extras import needing
from singline.core.base.files import read_bytes, write_atomically
from singline.core.base.progress import Progress
from singline.core.learn.corpus.dataset import Utterance, read_split
from singline.core.learn.corpus.splits import TRAIN, VALIDATION
from singline.core.learn.whisper.recipe import SAVE_EVERY, Recipe
from singline.core.learn.whisper.speech import read_speech
from singline.core.learn.workplace import check_folder, claim_folder
from singline.core.models.devices import pick_device
from singline.core.models.fetching.library import checkpoint_folder
from singline.core.models.running import explained
from singline.core.models.store import digest

_KIND = "whisper"
_RECORD = "recipe.json"


def train_whisper(
    corpus: Path,
    result: Path,
    recipe: Recipe,
    progress: Progress,
    *,
    device: str = "auto",
    save_every: int = SAVE_EVERY,
) -> None:
    """Under `accelerate launch` every process calls this, and only the first one reports."""
    check_folder(result, _KIND)
    singing, validation = read_split(corpus, TRAIN), read_split(corpus, VALIDATION)
    if recipe.mix and not any(each.is_translated for each in singing):
        raise SinglineError(
            f"{corpus} has no translations from another language; build it with --translate."
        )
    with needing("train", "Training Whisper"):
        from accelerate import PartialState

        from singline.core.learn.whisper.planning import Planner
        from singline.core.learn.whisper.stage import is_finished, run_stage

    kind = pick_device(device).kind
    processes = PartialState(cpu=kind == "cpu")
    if not processes.is_main_process:
        progress = Progress()
    speech = (
        read_speech(Path(recipe.speech), _commonest(singing), progress) if recipe.speech else []
    )
    with processes.local_main_process_first():
        start = checkpoint_folder(recipe.model, progress)
    with explained(recipe.model):
        planner = Planner(start, recipe, kind, save_every, progress)
        stages = planner.stages(speech, singing, validation, result)
    data = digest([(each.text, each.translation, each.seconds) for each in (*singing, *speech)])
    run = {**msgspec.structs.asdict(recipe), "data": data, "step_size": planner.step_size}
    with processes.main_process_first():
        _claim(result, run)
    if is_finished(result):
        progress.notice(f"{result} was finished by an earlier run.")
        return
    with explained(recipe.model):
        for stage in [stage for stage in stages if not is_finished(stage.result)]:
            run_stage(stage, progress)
    progress.notice(f"Wrote {result}; `singline transcribe` takes that folder as its --model.")


def _commonest(utterances: Sequence[Utterance]) -> str:
    return Counter(each.language for each in utterances).most_common(1)[0][0]


def _claim(result: Path, run: dict[str, Any]) -> None:
    """A folder is resumed only by the very run that began it, once that has saved anything."""
    record = result / _RECORD
    if record.exists() and any(result.rglob("*.safetensors")):
        earlier = msgspec.json.decode(read_bytes(record))
        if changed := [name.replace("_", " ") for name in run if earlier.get(name) != run[name]]:
            raise OutputError(
                f"{result} holds a run that differs in its {' and '.join(changed)}; "
                "repeat that run's command, or name another folder."
            )
    else:
        claim_folder(result, _KIND)
        write_atomically(record, msgspec.json.format(msgspec.json.encode(run)) + b"\n")
