"""Options that name a translation server."""

import click

from singline.app.cli.options import grouped
from singline.core.tasks.translator import DEFAULT_MODEL, Endpoint

endpoint_options = grouped(
    "endpoint",
    lambda url, translator: Endpoint(url, translator),
    click.option(
        "--endpoint",
        "url",
        metavar="URL",
        help="An OpenAI-compatible server, which is sent the lyrics. "
        "Else $OPENAI_BASE_URL, or OpenAI.",
    ),
    click.option(
        "--translator", default=DEFAULT_MODEL, show_default=True, help="The server's model."
    ),
)
