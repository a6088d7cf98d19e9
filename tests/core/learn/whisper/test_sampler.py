from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from singline.core.learn.whisper.sampler import draws


@given(
    st.integers(1, 40), st.sampled_from([2, 4]), st.integers(1, 9), st.integers(1, 4), st.integers()
)
def test_steps_hold_one_task_in_the_ratio_and_epochs_hold_everything(size, mix, step, epochs, seed):
    translated = range(0, size, 3)
    order = draws(size, translated, mix=mix, step_size=step, epochs=epochs, seed=seed)
    assert order == draws(size, translated, mix=mix, step_size=step, epochs=epochs, seed=seed)
    assert len(order) % step == 0
    for place, draw in enumerate(order):
        assert (draw.task == "translate") == (place // step % (mix + 1) == mix)
    transcribed = [draw.utterance for draw in order if draw.task == "transcribe"]
    for first in range(0, len(transcribed), len(transcribed) // epochs):
        assert sorted(transcribed[first : first + size]) == list(range(size))
    turns = Counter(draw.utterance for draw in order if draw.task == "translate")
    assert set(turns) <= set(translated)
    assert max(turns.values(), default=0) - min(turns[each] for each in translated) <= 1


def test_each_epoch_and_seed_has_an_order_of_its_own():
    one, other = (draws(20, [], mix=None, step_size=4, epochs=2, seed=seed) for seed in (0, 1))
    assert one[:20] != one[20:] and one != other
