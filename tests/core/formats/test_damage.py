"""What tests/bench/fuzz.py has found, and a little of the same on every run."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from singline.core.base.errors import SinglineError
from support.fuzz_targets import targets


@pytest.fixture(scope="module")
def parsers(tmp_path_factory):
    return targets(tmp_path_factory.mktemp("parsers"))


def is_one_short_line(error):
    return str(error).isprintable() and len(str(error)) < 1000


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("preset", b"size = " + b"9" * 5000),
        ("preset", b'"a\\nb\\u001b[2J" = 1'),
        ("preset", b"a" * 60_000 + b" = 1"),
        ("singline", b'{"singline": 1, "style": {"fill": "' + b"a" * 60_000 + b'"}}'),
    ],
    ids=range(4),
)
def test_it_is_refused_in_one_short_line(parsers, name, data):
    with pytest.raises(SinglineError, check=is_one_short_line):
        parsers[name].run(data)


@settings(max_examples=200)
@given(st.data(), st.sampled_from([b"", b"\0", b"\xff" * 4, b"9" * 30, b"-1", b"\n", b"[(<{"]))
def test_a_damaged_file_is_read_or_refused(parsers, data, damage):
    run, seeds = parsers[data.draw(st.sampled_from(list(parsers)))]
    at = data.draw(st.integers(0, len(seeds[0])))
    try:
        run(seeds[0][:at] + damage + seeds[0][at + data.draw(st.integers(0, 8)) :])
    except SinglineError as error:
        assert len(str(error).splitlines()) == 1
