"""`singline train`"""

from pathlib import Path

import click

from singline.app.cli.align import device_option
from singline.app.cli.convert import force_option
from singline.app.cli.styling import FILE
from singline.app.cli.terminal import progress_display
from singline.core.tasks.export import check_places


@click.group("train")
def command() -> None:
    """Teach Singline from songs whose times are known."""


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
    from singline.core.learn.boundary import Recipe, train_boundary
    from singline.core.learn.fit import UPDATES

    check_places([output] if output else [], force=force, protected=())
    recipe = Recipe(model, device, copies, updates or UPDATES, not spectrum_only)
    with progress_display() as progress:
        before_ms, after_ms, path = train_boundary(folder, recipe, progress, output)
    click.echo(
        f"Error on songs left out: {after_ms:.1f} ms, against {before_ms:.1f} ms at present."
    )
    click.echo(f"Wrote {path}." if path else "The present head stays.")
