from threading import Event

from singline.app.editor.preferences import Preferences
from support.chat_server import Reply, chat_server
from support.editor_window import click_button, wait_until


def through(url, verb="Send"):
    def answer(dialog):
        dialog.server.setText(url)
        assert dialog.destination.text() == "The lyrics will be sent to 127.0.0.1."
        click_button(dialog, verb)

    return answer


def test_lyrics_are_sent_only_when_asked_and_edits_made_meanwhile_win(user):
    answering = Event()
    with chat_server(lambda text: answering.wait(60) and text.upper()) as server:
        user.will_answer(through(server.url, "Cancel"))
        user.command("translate")
        user.settle()
        assert not server.requests
        user.will_answer(through(server.url))
        user.command("translate")
        wait_until(lambda: server.requests)
        user.desk.tabs.setCurrentIndex(1)
        user.fill(user.desk.details.translation, "mine")
        answering.set()
        user.settle()
    translations = [line.translation for line in user.song.lines]
    assert translations == ["mine", "FOUR FIVE SIX", "ONE TWO THREE", "SEVEN EIGHT"]
    assert Preferences.load().translator.url == server.url
    user.press("Ctrl+Z")
    assert [line.translation for line in user.song.lines] == ["mine", "", "", ""]


def test_a_refusal_changes_nothing_and_a_password_is_not_remembered(user, home):
    before = user.song
    with chat_server(lambda text: Reply("No.", "invalid_api_key", 401)) as server:
        user.will_answer(through(server.url.replace("//", "//me:secret@")), "OK")
        user.command("translate")
        user.settle()
    assert (user.song, len(user.asked)) == (before, 3)
    assert "secret" not in (home / "config" / "editor.json").read_text() + user.asked[-1]
