import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.base.clock import clock_text, read_clock
from singline.core.base.errors import SinglineError


@given(st.integers(0, 6 * 3_600_000))
def test_a_time_is_read_back_as_it_was_shown(ms):
    assert read_clock(clock_text(ms, 3)) == ms


def test_rounding_carries_into_the_minutes():
    assert [clock_text(59_960), clock_text(59_960, 0)] == ["1:00.0", "1:00"]


def test_typed_times():
    assert list(map(read_clock, [" 83,45 ", "1:23.45", "0:1:23.450"])) == [83_450] * 3
    for text in ("", "-1", "nan", "1:2:3:4", "1e9"):
        with pytest.raises(SinglineError, match="not a time"):
            read_clock(text)
