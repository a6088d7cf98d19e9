import pytest
from click.testing import CliRunner

from singline.app.cli.main import cli
from support.tiny_lyrics import tiny_lyrics


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    return lambda *arguments: CliRunner().invoke(cli, ["models", *arguments])


def test_the_list_gives_sizes_trade_offs_and_licences(models):
    listed = models().stdout
    assert listed == models("list").stdout
    for fact in ("fast:", "lyrics:", "2.5 GB", "CC BY 4.0", "25 European", "default is auto"):
        assert fact in listed


def test_a_model_is_fetched_listed_and_removed(models):
    folder = str(tiny_lyrics())
    assert models("fetch", folder, "--device", "cpu").exit_code == 0
    assert f"{folder}: ready" in models().stdout
    assert models("remove", folder).exit_code == 0
    assert folder not in models().stdout


def test_the_default_is_kept_and_a_typing_error_does_not_replace_it(models):
    models("default", "lyrics")
    refused = models("default", "lirycs")
    assert (refused.exit_code, refused.stderr.count("\n")) == (1, 1)
    assert models("default").stdout == "lyrics\n"
