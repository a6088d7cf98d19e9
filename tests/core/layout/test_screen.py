from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.layout.pieces import Role, rgba
from singline.core.layout.presets import load_preset
from singline.core.layout.screen import lay_out
from singline.core.song.document import Recording
from singline.core.song.style import Position, Style
from support.songs import line, song, stamp
from support.strategies import ragged_songs, timed_songs

PRESETS = [load_preset(name) for name in ("classic", "anime", "vertical", "subtitle")]
styles = st.builds(
    replace,
    st.sampled_from(PRESETS),
    size=st.sampled_from([40, 88, 300]),
    position=st.sampled_from(Position),
    portrait=st.booleans(),
    margin=st.sampled_from([0, 130, 400]),
    countdown=st.booleans(),
    logo=st.sampled_from(["", "0" * 32 + ".png"]),
)


def pieces(sung, role=Role.LYRIC):
    return [piece for piece in lay_out(sung).pieces if piece.role is role]


def box(piece):
    return piece.left, piece.top, piece.left + piece.width, piece.bottom


def meet(one, other):
    return all(min(one[n + 2], other[n + 2]) - max(one[n], other[n]) > 1 for n in (0, 1))


@settings(max_examples=120)
@given(st.one_of(ragged_songs(), timed_songs()), styles)
def test_nothing_leaves_the_screen_or_collides(sung, style):
    layout = lay_out(replace(sung, style=style))
    for piece in layout.pieces:
        left, top, right, bottom = box(piece)
        assert 0 <= left < right <= layout.size.width
        assert top >= -0.01 and bottom <= layout.size.height + 0.01
        assert 0 <= piece.start_ms < piece.end_ms
        if logo := layout.logo:
            assert not meet(box(piece), (*logo[:2], logo.left + logo.width, logo.top + logo.height))
    for one, other in combinations(layout.pieces, 2):
        together = max(one.start_ms, other.start_ms) < min(one.end_ms, other.end_ms)
        same_row = one.line_id == other.line_id and one.baseline == other.baseline
        assert not together or same_row or not meet(box(one), box(other))


@given(timed_songs(), st.sampled_from(PRESETS[:3]))
def test_every_syllable_is_in_full_view_while_it_is_sung(sung, style):
    layout = lay_out(replace(sung, style=style))
    for each in sung.lines:
        for part in [part for word in each.words for part in word.syllables]:
            ms = (part.start.ms + part.end.ms) // 2
            filling = [
                cell.text
                for piece in layout.at(ms)
                if piece.line_id == each.id and piece.opacity(ms) == 1
                for cell in piece.cells
                if cell.start_ms is not None and cell.start_ms <= ms < cell.end_ms
            ]
            assert len(filling) == 1 and filling[0] in part.text


def test_two_lines_take_turns_and_the_next_is_always_in_view():
    rows = pieces(song(*[line("la la la la", 8000 + 2000 * n) for n in range(4)]))
    assert rows[0].baseline == rows[2].baseline < rows[1].baseline == rows[3].baseline
    assert all(row.start_ms < before.cells[-1].end_ms for before, row in pairwise(rows))


def test_a_countdown_follows_a_break_only():
    sung = song(line("one", 1000), line("two", 3000), line("three", 20_000))
    dots = pieces(sung, Role.COUNTDOWN)
    assert sorted((dot.start_ms, dot.end_ms) for dot in dots) == [
        (17_000, n * 1000) for n in (18, 19, 20)
    ]


def test_a_long_line_wraps_evenly_and_keeps_its_size():
    rows = pieces(song(line("some long words " * 5, 1000, translation="x")))
    assert len(rows) > 1 and max(row.width for row in rows) < 1.5 * min(row.width for row in rows)
    assert min(row.size for row in rows) > 0.85 * Style().size


def test_singers_have_their_own_colours():
    ana, bo = pieces(song(line("one", 0, voice="Ana"), line("two", 0, voice="Bo")))
    assert (ana.paint.sung, bo.paint.sung) == (
        rgba(Style().sung_colour),
        rgba(Style().singer_colours[0]),
    )
    assert ana.paint.unsung != bo.paint.unsung


def test_backing_words_keep_their_own_times_in_a_row_below():
    lead, echo = line("ho/me (home)", 1000).words
    sung = song(replace(line("x"), words=(lead, echo.timed(stamp(1200), stamp(2500)))))
    (main,), (backing,) = pieces(sung), pieces(sung, Role.BACKING)
    assert backing.top >= main.bottom and backing.size < main.size
    assert 0 < main.filled(1500) < 1 and 0 < backing.filled(1500) < 1


def test_furigana_stand_over_their_kanji_and_fill_by_mora():
    sung = song(line("あの_明日^あ/^し/^た_へ", 1000))
    (main,), (ruby,) = pieces(sung), pieces(sung, Role.FURIGANA)
    assert ruby.left + ruby.width / 2 == pytest.approx(sum(main.spans()[1]) / 2)
    assert [cell.start_ms for cell in ruby.cells] == [1400, 1800, 2200]
    assert not pieces(replace(sung, style=Style(furigana=False)), Role.FURIGANA)


def test_latin_and_digits_inside_hebrew_keep_their_own_direction():
    rows = sorted(pieces(song(line("אני OK 12 כאן", 0))), key=lambda piece: piece.left)
    assert [(row.text, row.rtl) for row in rows] == [("כאן", True), ("OK 12", False), ("אני", True)]


def test_the_vertical_preset_shows_a_word_at_a_time():
    layout = lay_out(song(line("one two three", 1000), style=load_preset("vertical")))
    assert layout.size == (1080, 1920)
    assert [[piece.text for piece in layout.at(ms)] for ms in (1200, 1600)] == [["one"], ["two"]]


def test_a_line_timed_as_a_whole_changes_colour_at_once():
    (row,) = pieces(song(line("no word times", start=stamp(2000), end=stamp(4000))))
    assert (row.filled(1990), row.filled(2000)) == (0, 1)


def test_the_title_card_opens_the_timed_part():
    sung = song(
        line("la", 80_000), title="Tide", artist="Us", recording=Recording("", from_ms=60_000)
    )
    assert [(card.text, card.start_ms) for card in pieces(sung, Role.TITLE)] == [
        ("Tide", 60_000),
        ("Us", 60_000),
    ]


def test_missing_fonts_and_letters_are_reported():
    layout = lay_out(song(line("ไทย عربي \U0010fffd", 0), style=Style(font="No Such Font")))
    assert layout.missing == "\U0010fffd"
    assert "No Such Font" in layout.warnings("No Such Font")[0]


@pytest.mark.parametrize(
    ("picture", "portrait", "size"),
    [
        ((640, 480), False, (1440, 1080)),
        ((1920, 800), False, (1920, 800)),
        ((720, 1280), False, (1080, 1920)),
        ((640, 480), True, (1080, 1920)),
    ],
)
def test_the_screen_takes_the_shape_of_the_source_video(picture, portrait, size):
    sung = song(
        line("la", 0), recording=Recording("", picture=picture), style=Style(portrait=portrait)
    )
    assert lay_out(sung).size == size


def test_a_line_waits_to_appear_until_the_one_below_it_has_begun():
    rows = pieces(song(line("one", 1000), line("two two two two", 4000), line("three", 6000)))
    assert rows[2].baseline < rows[1].baseline and rows[2].start_ms == 4000
