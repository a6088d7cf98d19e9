import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.learn.homophones import sound_key
from singline.core.learn.mistakes import Kind, Transcript, report_on
from singline.core.learn.normal import compared_words, normalised, word_error_rate

PLAIN = (Kind.SUBSTITUTION, Kind.DELETION, Kind.INSERTION)
texts = st.lists(st.sampled_from(["la", "lá", "na", "lana", "hola", "ola"]), max_size=12)


@pytest.mark.parametrize(
    ("typed", "language", "expected"),
    [
        ("Don’t STOP — 2 nights, (oh-oh)!", "en", "don't stop two nights oh oh"),
        ("Ο ΚΌΣΜΟΣ, ο κόσμοσ· σ’ αγαπώ;", "el", "ο κόσμος ο κόσμος σ αγαπώ"),
        ("τῆς ψυχῆς ἡ ἀγ\u1f71πη καὶ", "el", "τής ψυχής η αγάπη καί"),
        ("αγα\u0301πη θεϊκή", "el", "αγάπη θεϊκή"),
        ("IŞIK İçin", "tr", "ışık için"),
        ("♪ … ♪", "en", ""),
    ],
)
def test_normalising(typed, language, expected):
    assert normalised(typed, language) == expected


@given(st.text("aAéΣσςάἀ'’ -.\n\t\u03012ー空", max_size=12), st.sampled_from(["el", "en", "ja"]))
def test_normal_text_is_one_tidy_row_and_stays_as_it_is(text, language):
    once = normalised(text, language)
    assert once == " ".join(once.split()) == normalised(once, language)


def test_unspaced_japanese_is_not_one_word():
    assert compared_words("きゃーそら。", "ja") == ["きゃー", "そ", "ら"]


def test_rates_are_pooled_not_averaged():
    report = report_on([Transcript("a b c", "A, b c.", "en"), Transcript("d", "", "en")])
    assert (report.words, report.rates["WER"]) == (4, 0.25)
    assert report.rates["CER"] == jiwer.cer(["a b c", "d"], ["a b c", ""])


def test_accents_count_in_one_pair_of_rates_only():
    rates = report_on([Transcript("η αγάπη μας", "Η ΑΓΑΠΗ ΜΑΣ", "el")]).rates
    assert (rates["WER"], rates["WER, no accents"], rates["CER, no accents"]) == (1 / 3, 0, 0)


@pytest.mark.parametrize(
    ("sung", "heard", "kind", "example"),
    [
        ("θα σας πω κάτι", "θα σασπω κάτι", Kind.MERGED, ("σας πω", "σασπω")),
        ("ήρθε απόψε εδώ", "ήρθε από ψε εδώ", Kind.SPLIT, ("απόψε", "από ψε")),
        ("δεν ξέρω πότε", "δεν ξέρω αχ ποτέ ναι", Kind.ACCENT, ("πότε", "ποτέ")),
        ("είναι ψηλά", "είναι ψιλά", Kind.HOMOPHONE, ("ψηλά", "ψιλά")),
        ("έλα εδώ", "έλα" + " να με" * 9, Kind.LOOP, ("έλα εδώ", "να με (x9)")),
    ],
)
def test_each_kind_is_told_from_the_others(sung, heard, kind, example):
    mistakes = report_on([Transcript(sung, heard, "el")]).mistakes
    assert {k: dict(found) for k, found in mistakes.items() if found and k not in PLAIN} == {
        kind: {example: 1}
    }


def test_a_refrain_that_is_sung_is_no_loop():
    report = report_on([Transcript("na " * 8, "na " * 9, "en")])
    assert not report.mistakes[Kind.LOOP] and report.mistakes[Kind.INSERTION] == {("", "na"): 1}


@pytest.mark.parametrize(
    ("language", "alike", "unlike"),
    [
        ("el", "αυτοί αφτή, λέμε λαίμαι, άλλο άλω", "δίνω ντύνω, που ποι"),
        ("es", "vaya baya, hola ola, casa caza", "pero perro, hecho eco"),
        ("fr", "aimé aimer, sans cent, mots maux", "aime aimé, poison poisson"),
        ("en", "night knight, see sea, their there", "not note, the they"),
        ("de", "meer mehr, seit seid", "lied leid"),
        ("ja", "そら ソラ", "そら さら"),
    ],
)
def test_sound_keys(language, alike, unlike):
    for pairs, keys in ((alike, 1), (unlike, 2)):
        for pair in pairs.split(", "):
            assert len({sound_key(word, language) for word in pair.split()}) == keys, pair


@given(texts.filter(bool), texts)
def test_the_plain_kinds_add_up_to_the_word_errors(sung, heard):
    transcript = Transcript(" ".join(sung), " ".join(heard), "es")
    report = report_on([transcript])
    errors = sum(report.mistakes[kind].total() for kind in PLAIN)
    assert errors / len(sung) == report.rates["WER"] == word_error_rate(*transcript)
    assert sum(report.mistakes[k].total() for k in Kind if k not in (*PLAIN, Kind.LOOP)) <= errors
