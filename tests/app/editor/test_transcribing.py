"""With the real `fast` model, on the demo clip."""

from support.editor_window import click_button, wait_until
from support.invariants import violations


def with_model(name):
    def answer(dialog):
        if name in dialog.picker.radios:
            dialog.picker.radios[name].click()
        else:
            dialog.picker.other.setText(name)
        click_button(dialog, "Transcribe")

    return answer


def test_audio_alone_becomes_a_timed_song_in_one_undo_step(start, aligned, audio):
    user = start(aligned[0]).open(audio)
    user.will_answer(with_model("fast"))
    click_button(user.desk, "No lyrics? Transcribe the Audio…")
    user.settle()
    assert "river" in user.desk.lyrics.sheet.lower()
    assert all(word.span for word in user.song.words)
    assert (violations(user.song), user.desk.transcribe.isVisible()) == ([], False)
    assert user.window.modelling.evidence
    user.press("Ctrl+Z")
    assert not user.song.rows


def test_lyrics_typed_meanwhile_are_replaced_only_when_asked(start, aligned, audio):
    user = start(aligned[0]).open(audio)
    user.will_answer(with_model("fast"))
    user.press("Ctrl+T")
    user.desk.lyrics.insertPlainText("my own words")
    user.settle()
    for answer in (lambda dialog: user.press("Return"), "Replace My Lyrics"):
        assert user.song.sheet == "my own words"
        user.will_answer(answer)
        click_button(user.window.messages, "Compare…")
        user.settle()
    assert ("river" in user.song.sheet.lower(), user.banners) == (True, "")
    user.press("Ctrl+Z")
    assert user.song.sheet == "my own words"


def test_a_transcript_never_lands_in_another_song(start, aligned, audio):
    user = start(aligned[0]).open(audio)
    user.will_answer(with_model("fast"))
    user.press("Ctrl+T")
    wait_until(lambda: any(job.title == "Transcribing" for job in user.window.jobs.running))
    user.press("Ctrl+N")
    user.settle()
    assert (user.song.rows, user.banners) == ((), "")


def test_any_whisper_can_be_named_and_a_refusal_changes_nothing(start, own_model, project):
    user = start(own_model).open(project)
    before = user.song
    user.will_answer(with_model("someone/whisper-greek"), "Download", "OK")
    user.press("Ctrl+T")
    user.settle()
    assert "“someone/whisper-greek” model" in user.asked[1]
    assert "cannot be fetched" in user.asked[2]
    assert (user.song, user.session.history.past) == (before, ())
