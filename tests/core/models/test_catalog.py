import pytest

from singline.core.base.errors import ModelError
from singline.core.models import catalog, devices
from singline.core.models.catalog import candidates, model_name, set_default_model

pytestmark = pytest.mark.usefixtures("home")


@pytest.mark.parametrize(
    ("language", "gpu", "first"),
    [
        ("en", None, "fast"),
        ("pt-BR", None, "fast"),
        ("el", None, "fast"),
        (None, None, "fast"),
        ("ja", None, "lyrics"),
        ("tr", None, "lyrics"),
        ("en", "cuda", "lyrics"),
        ("en", "mps", "lyrics"),
    ],
)
def test_auto_chooses_by_language_and_device(language, gpu, first, monkeypatch):
    monkeypatch.setattr(devices, "_gpu", lambda: gpu)
    chosen = candidates("auto", language, "auto")
    assert chosen[0] == first
    assert set(chosen) == {"fast", "lyrics"}


def test_a_model_asked_for_by_name_has_no_stand_in():
    set_default_model("fast")
    assert candidates("lyrics", "en", "cpu") == ("lyrics",)


def test_the_default_comes_first_until_it_is_reset():
    set_default_model("lyrics")
    assert candidates("auto", "en", "cpu") == ("lyrics", "fast")
    set_default_model("auto")
    assert candidates("auto", "en", "cpu") == ("fast", "lyrics")


def test_a_model_has_one_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "config.json").touch()
    assert model_name("mine") == model_name("./mine/") == str(tmp_path.resolve() / "mine")
    assert model_name(catalog.FAST.repository) == "fast"


@pytest.mark.parametrize(
    "name", ["", "fsat", "../up", "/no/such/folder", "a/b/c", "a b/c", "x" * 999, "~nobody-here"]
)
def test_a_name_that_is_no_model_is_refused(name):
    with pytest.raises(ModelError, match="no model called"):
        model_name(name)


def test_a_device_that_is_not_there_is_refused(monkeypatch):
    monkeypatch.setattr(devices, "_gpu", lambda: None)
    with pytest.raises(ModelError, match="has no cuda device"):
        devices.pick_device("cuda")
    with pytest.raises(ModelError, match="no device called"):
        devices.pick_device("tpu")
