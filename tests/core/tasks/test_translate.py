import threading
import traceback

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from singline.app.cli.main import cli
from singline.core.base.errors import Cancelled, SinglineError
from singline.core.base.progress import Progress
from singline.core.tasks import translator
from singline.core.tasks.load import load_song
from singline.core.tasks.translate import Endpoint, translate_song
from singline.core.text.sheet import read_sheet
from support.chat_server import Reply, chat_server

KEY = "sk-test-0123456789"
SHEET = "la luna sale\nel mar duerme\nla luna sale"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def translated(server, sheet=SHEET, notices=None, **options):
    song = read_sheet(sheet) if isinstance(sheet, str) else sheet
    progress = Progress(on_notice=(notices if notices is not None else []).append)
    song = translate_song(song, progress, endpoint=Endpoint(server.url), **options)
    return [line.translation for line in song.lines]


def test_each_text_is_asked_once_and_the_key_is_not_kept(tmp_path):
    with chat_server() as server:
        assert translated(server) == translated(server) == SHEET.upper().split("\n")
        assert len(server.requests) == 2
        translated(server, into="German")
    first = server.requests[0]
    assert (first["model"], first["temperature"], first["max_tokens"]) == ("gpt-4o-mini", 0, 128)
    assert [message["role"] for message in first["messages"]] == ["system", "user"]
    assert first["authorization"] == f"Bearer {KEY}"
    assert "German" in server.requests[3]["messages"][0]["content"]
    kept = [path.read_text("utf-8") for path in tmp_path.rglob("*") if path.is_file()]
    assert len(kept) == 4 and KEY not in "".join(kept)


def test_a_persons_translation_stays_unless_they_ask():
    song = read_sheet(SHEET)
    song = song.with_lines({song.lines[0].id: replace(song.lines[0], translation="mine")})
    with chat_server() as server:
        assert translated(server, song)[0] == "mine"
        assert translated(server, song, overwrite=True)[0] == "LA LUNA SALE"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply("the moon ri", "length"), "cut off"),
        (Reply(None), "empty"),
        (Reply(" \n"), "empty"),
        (Reply(None, "content_filter"), "refused"),
        (Reply("filtered", "content_filter", 400), "refused"),
    ],
)
def test_a_bad_reply_is_reported_and_neither_used_nor_cached(reply, fault):
    notices = []
    with chat_server(lambda text: reply if "luna" in text else "fine") as server:
        assert translated(server, notices=notices) == ["", "fine", ""]
        server.answer = str.upper
        assert translated(server) == ["LA LUNA SALE", "fine", "LA LUNA SALE"]
    assert len(notices) == 1 and fault in notices[0]


def test_rate_limits_and_a_passing_empty_reply_are_outlasted():
    replies = iter([Reply("slow down", "rate_limit_exceeded", 429)] * 6 + ["", "at last"])
    with chat_server(lambda text: next(replies)) as server:
        assert translated(server, "la luna") == ["at last"]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(f"Incorrect key {KEY}", "invalid_api_key", 401), "does not accept the key"),
        (Reply(f"No credit for {KEY}.", "insufficient_quota", 429), "No credit for ***."),
        (Reply("No such model", "model_not_found", 404), "No such model"),
        (Reply(["not", "text"]), "as a chat server"),
    ],
)
def test_a_refusal_is_one_sentence_without_the_key(reply, said):
    with chat_server(lambda text: reply) as server, pytest.raises(SinglineError) as caught:
        translated(server, "la luna")
    assert said in str(caught.value) and len(server.requests) <= 3
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_the_key_is_withheld_from_plain_http_to_another_computer(monkeypatch):
    monkeypatch.setattr(translator, "_THIS_COMPUTER", ())
    with chat_server() as server:
        translated(server, "la luna")
    assert KEY not in server.requests[0]["authorization"]


def test_settings_are_checked_without_a_request(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(SinglineError, match="Set OPENAI_API_KEY"):
        translator.check_endpoint(Endpoint())
    for url in ("localhost:8080", "ftp://localhost", "http://localhost:port"):
        with pytest.raises(SinglineError, match="must be like"):
            translator.check_endpoint(Endpoint(url))


def test_cancelling_does_not_wait_for_the_server():
    progress, released = Progress(), threading.Event()

    def stall(text):
        progress.cancel()
        released.wait()
        return ""

    with chat_server(stall) as server:
        with pytest.raises(Cancelled):
            translate_song(read_sheet("la luna"), progress, endpoint=Endpoint(server.url))
        released.set()


def test_the_command_fills_a_project(tmp_path):
    sheet, project = tmp_path / "song.txt", tmp_path / "song.singline"
    sheet.write_text(SHEET, "utf-8")
    with chat_server() as server:
        arguments = ["translate", str(sheet), "-o", str(project), "--endpoint", server.url]
        result = CliRunner().invoke(cli, arguments)
    assert "3 of 3 lines" in result.output
    song = load_song(project).song
    assert song.sheet == SHEET and song.lines[1].translation == "EL MAR DUERME"
