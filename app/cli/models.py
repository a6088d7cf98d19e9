"""`singline models`"""

import click

from singline.app.cli.options.listening import device_option
from singline.app.cli.terminal import progress_display, say
from singline.core.base.wording import amount
from singline.core.models.catalog import TRANSCRIBERS, default_model, set_default_model
from singline.core.models.fetching import library


@click.group("models", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, fetch and remove models.

    A NAME is fast, lyrics, whisper, or the Hugging Face id or folder of a CTC or Whisper model.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@command.command("list")
def list_models() -> None:
    """Show the models, and which of them are on this computer."""
    for holding in library.holdings():
        click.echo(f"{holding.name}: {_state(holding)}")
        if named := TRANSCRIBERS.get(holding.name):
            click.echo(f"    {named.trade_off}")
            click.echo(f"    Languages: {named.languages}")
            click.echo(f"    Source:    {named.repository} ({amount(named.download_bytes)})")
            click.echo(f"    Licence:   {named.licence}")
    click.echo(f"\nThe default is {default_model()}.")


@command.command()
@click.argument("name")
@device_option
def fetch(name: str, device: str) -> None:
    """Download and convert a model now, to use it offline later."""
    with progress_display() as progress:
        library.fetch(name, progress, device)
    say(f"The {name} model is ready.")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete the files that Singline downloaded or made for a model."""
    freed = library.remove(name)
    say(f"Removed the {name} model" + (f", which freed {amount(freed)}." if freed else "."))


@command.command()
@click.argument("name", required=False)
def default(name: str | None) -> None:
    """Show or set the model to try first. `auto` leaves the choice to each song."""
    if name is None:
        click.echo(default_model())
    else:
        set_default_model(name)
        say(f"The default is now {default_model()}.")


def _state(holding: library.Holding) -> str:
    if holding.ready:
        return f"ready, {amount(holding.size_bytes)} on disk"
    if holding.downloaded:
        return "downloaded, and converted when first used"
    return "not downloaded" if holding.name in TRANSCRIBERS else "converted again when next used"
