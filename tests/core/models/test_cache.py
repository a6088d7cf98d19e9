import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from singline.core.models import cache

pytestmark = pytest.mark.usefixtures("home")

ENTRY = {"a": np.arange(5000, dtype=np.float32).reshape(-1, 2)}
any_array = arrays(st.sampled_from(["f2", "f4", "i8"]), array_shapes(max_dims=2))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.dictionaries(st.text(max_size=8), any_array, max_size=4), st.uuids())
def test_arrays_come_back_as_they_were(saved, key):
    cache.save(key.hex, saved)
    loaded = cache.load(key.hex)
    assert list(loaded) == list(saved)
    for name, array in saved.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)
        assert loaded[name].flags.aligned


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[: len(data) // 2],
        lambda data: b"x" + data[1:],
        lambda data: data[:9000] + bytes(100) + data[9100:],
    ],
)
def test_a_damaged_entry_counts_as_missing(damage):
    cache.save("key", ENTRY)
    path = cache.hearings_folder() / "key"
    path.write_bytes(damage(path.read_bytes()))
    assert cache.load("key") is None
    cache.save("key", ENTRY)
    assert cache.load("key")


def test_the_entry_used_longest_ago_makes_room(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 80_000)
    for age, key in enumerate("abc"):
        cache.save(key, ENTRY)
        os.utime(cache.hearings_folder() / key, (age, age))
    cache.load("a")
    cache.save("d", ENTRY)
    assert sorted(path.name for path in cache.hearings_folder().iterdir()) == ["a", "c", "d"]


def test_only_an_abandoned_draft_is_deleted():
    cache.save("a", ENTRY)
    old, fresh = (cache.hearings_folder() / name for name in (".old.part", ".fresh.part"))
    old.touch(), fresh.touch()
    os.utime(old, (0, 0))
    cache.save("b", ENTRY)
    assert (old.exists(), fresh.exists()) == (False, True)


def test_a_cache_that_cannot_be_written_is_no_error(home):
    home.write_text("a file, where the folder should be")
    cache.save("key", ENTRY)
    assert cache.load("key") is None


def test_writing_to_a_loaded_array_leaves_the_entry_alone():
    cache.save("key", ENTRY)
    cache.load("key")["a"][:] = 0
    np.testing.assert_array_equal(cache.load("key")["a"], ENTRY["a"])


def test_runs_at_the_same_time_each_read_a_whole_entry():
    def save_and_load(n):
        cache.save("key", {"a": np.full(50_000, n)})
        return set(cache.load("key")["a"])

    with ThreadPoolExecutor(4) as pool:
        assert all(len(values) == 1 for values in pool.map(save_and_load, range(12)))
