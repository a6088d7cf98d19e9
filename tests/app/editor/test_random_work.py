"""SINGLINE_RANDOM_ACTIONS=10000 makes this the full run."""

import os

from support.monkey import Monkey

ACTIONS = int(os.environ.get("SINGLINE_RANDOM_ACTIONS", "200"))
SEED = int(os.environ.get("SINGLINE_RANDOM_SEED", "0"))


def work(user, actions):
    monkey = Monkey(user, SEED)
    monkey.run(actions)
    print(f"{monkey.changes} of {actions} changed the song: {dict(monkey.done)}")
    assert monkey.changes > actions / 10


def test_random_work_by_hand_keeps_the_documents_rules(user):
    work(user, ACTIONS * 7 // 10)


def test_random_work_with_the_model_keeps_the_documents_rules(user_with_model):
    work(user_with_model, ACTIONS * 3 // 10)
