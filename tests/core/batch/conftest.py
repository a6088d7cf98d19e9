import pytest

from support.library import own_ledger


@pytest.fixture
def music(tmp_path, monkeypatch):
    own_ledger(tmp_path / "home", monkeypatch)
    (tmp_path / "music").mkdir()
    return tmp_path / "music"
