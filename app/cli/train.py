"""`singline train`"""

from pathlib import Path
from typing import Any

import click

from singline.app.cli.options import FILE, force_option
from singline.app.cli.options.listening import device_option
from singline.app.cli.terminal import progress_display
from singline.core.base.places import check_places
from singline.core.learn.whisper.recipe import MIXES, SAVE_EVERY, Recipe

_COUNT = click.IntRange(1)
_DEFAULT = Recipe()


@click.group("train")
def command() -> None:
    """Teach Singline from songs whose times or words are known."""


@command.command()
@click.argument("folder", type=FILE)
@click.option("--model", default="fast", show_default=True, help="The model that the head is for.")
@device_option
@click.option("--copies", type=click.IntRange(0), default=2, help="Varied copies of each song.")
@click.option("--updates", type=click.IntRange(20), help="How long to train.")
@click.option("--spectrum-only", is_flag=True, help="Make a head that reads no encoder's layers.")
@click.option("-o", "--output", type=FILE, help="Write the head here, instead of installing it.")
@force_option
def boundary(
    folder: Path,
    model: str,
    device: str,
    copies: int,
    updates: int | None,
    spectrum_only: bool,
    output: Path | None,
    force: bool,
) -> None:
    """Train a boundary head on the corrected projects or labelled songs in FOLDER.

    It is used from then on, but only if it beats the present head on songs left out.
    """
    from singline.core.learn import boundary as head
    from singline.core.learn.fit import UPDATES

    check_places([output] if output else [], force=force, protected=())
    recipe = head.Recipe(model, device, copies, updates or UPDATES, not spectrum_only)
    with progress_display() as progress:
        before_ms, after_ms, path = head.train_boundary(folder, recipe, progress, output)
    click.echo(
        f"Error on songs left out: {after_ms:.1f} ms, against {before_ms:.1f} ms at present."
    )
    click.echo(f"Wrote {path}." if path else "The present head stays.")


@command.command(context_settings={"show_default": True})
@click.argument("corpus", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The folder for the new model.")
@click.option("--model", default=_DEFAULT.model, help="A Whisper checkpoint's hub id or folder.")
@click.option("--mix", type=click.Choice(list(MIXES)), help="Transcribe and translate, in turns.")
@click.option("--speech", type=FILE, help="First train the decoder on this Common Voice folder.")
@click.option("--epochs", type=_COUNT, default=_DEFAULT.epochs)
@click.option("--speech-epochs", type=_COUNT, help="Else as many as --epochs.")
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, 1, min_open=True),
    help="Else 5e-5, or 3e-5 for a large model.",
)
@click.option("--batch-size", type=_COUNT, help="For each device. Else 8, or 4 for a large model.")
@click.option("--accumulate", type=_COUNT, default=1, help="Batches for each update.")
@click.option(
    "--join",
    "join_seconds",
    metavar="SECONDS",
    type=click.FloatRange(0, 30),
    default=0,
    help="Join a song's segments into samples of up to this length.",
)
@click.option("--as-language", metavar="CODE", help="Stands for a language that Whisper lacks.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
@click.option("--save-every", type=_COUNT, default=SAVE_EVERY, help="Steps between checkpoints.")
@device_option
def whisper(
    corpus: Path,
    output: Path,
    mix: str | None,
    speech: Path | None,
    save_every: int,
    device: str,
    **settings: Any,
) -> None:
    """Adapt Whisper to the singing in CORPUS, which `singline corpus` made.

    Run it again to resume. For several devices, start it with
    `accelerate launch -m singline.app.cli.main train whisper ...`.
    """
    from singline.core.learn.whisper.train import train_whisper

    folder = None if speech is None else str(speech.resolve())
    recipe = Recipe(mix=MIXES[mix] if mix else None, speech=folder, **settings)
    with progress_display() as progress:
        train_whisper(corpus, output, recipe, progress, device=device, save_every=save_every)
