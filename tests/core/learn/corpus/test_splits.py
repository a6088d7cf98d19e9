from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from singline.core.learn.corpus.splits import sketch_of, splits_of
from singline.core.text.sheet import read_sheet
from support.hummed import made_up_lines


def sketch(lines, language="es"):
    return sketch_of(read_sheet("\n".join(lines), language))


def strangers(count):
    return [f"sound {n}" for n in range(count)], [[n] for n in range(count)]


def test_a_thousand_songs_fall_80_10_10_by_the_seed():
    splits = splits_of(*strangers(1000), seed=0)
    assert Counter(splits) == {"train": 800, "validation": 100, "test": 100}
    assert splits == splits_of(*strangers(1000), seed=0) != splits_of(*strangers(1000), seed=1)
    grown = splits_of(*strangers(1050), seed=0)
    assert sum(old != new for old, new in zip(splits, grown, strict=False)) < 20


def test_few_songs_fill_train_and_then_test():
    found = [sorted(splits_of(*strangers(count), seed=0)) for count in (1, 2, 3)]
    assert found == [["train"], ["test", "train"], ["test", "train", "validation"]]


def test_covers_excerpts_and_respellings_stay_with_their_song():
    lines = made_up_lines("original", 30)
    copies = [
        lines,
        [" ".join(lines[n : n + 2]).upper().replace("E", "É") for n in range(0, 30, 2)],
        lines[10:16],
        lines[:20] + made_up_lines("new verse", 10),
    ]
    sketches = [sketch(each) for each in copies + [made_up_lines(n, 4) for n in range(5)]]
    sounds, _ = strangers(len(sketches))
    others = set()
    for seed in range(20):
        splits = splits_of(sounds, sketches, seed)
        assert len(set(splits[:4])) == 1
        others.add(tuple(splits[4:]))
    assert len(others) > 5


def test_a_romanised_sheet_is_a_copy():
    kana = sketch(["そらのむこうにはなにがあるのだろう"], "ja")
    latin = sketch(["sora no mukou niha nani ga aru no darou"], "ja")
    assert splits_of(["one", "other"], [kana, latin], 0) == ["train", "train"]


@given(st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25)), min_size=1), st.integers())
def test_songs_that_share_a_sound_or_a_lyric_share_a_split(songs, seed):
    splits = splits_of([str(s) for s, _ in songs], [[lyric] for _, lyric in songs], seed)
    assert "train" in splits
    for side in zip(*songs, strict=True):
        assert len(set(zip(side, splits, strict=True))) == len(set(side))
