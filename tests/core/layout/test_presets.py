import shutil

import pytest
from msgspec.structs import replace

from singline.core.base.errors import FormatError, OutputError, SinglineError
from singline.core.layout.pictures import keep_picture, picture_path
from singline.core.layout.presets import load_preset, presets, save_preset
from singline.core.song.style import Style, restyled
from support.formats import reading

PNG = b"\x89PNG a picture"


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))


def test_the_classic_preset_spells_out_the_defaults():
    assert load_preset("classic") == Style()
    assert all(
        f"\n{name} =" in presets()["classic"].read_text() for name in Style.__struct_fields__[1:]
    )


def test_a_saved_preset_carries_its_pictures_to_another_computer(tmp_path, monkeypatch):
    (tmp_path / "logo.png").write_bytes(PNG)
    style = restyled(Style(), font='A "font"', logo=keep_picture(tmp_path / "logo.png"), size="70")
    saved = save_preset(style, "My look")
    assert load_preset("My look") == replace(style, preset="My look")
    with pytest.raises(OutputError, match="already"):
        save_preset(style, "My look")

    shutil.copytree(saved.parent, tmp_path / "sent")
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "other"))
    assert picture_path(style.logo) is None
    assert picture_path(load_preset(str(tmp_path / "sent/My look.toml")).logo).read_bytes() == PNG


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size = 9000", "size"),
        ('sung_colour = "red"', "#RRGGBB"),
        ("sise = 70", "no setting named sise"),
        ("style = 70", "no setting named style"),
        ("size =", "not a preset"),
        ('logo = "../private.png"', "same folder"),
    ],
)
def test_a_bad_preset_names_its_fault(text, cause, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "private.png").write_bytes(PNG)
    (path := tmp_path / "sub/mine.toml").write_text(text)
    with pytest.raises(SinglineError, match=cause):
        load_preset(str(path))


def test_a_presets_name_cannot_lead_out_of_its_folder():
    with pytest.raises(OutputError):
        save_preset(Style(), "../settings")


def test_a_project_cannot_name_a_picture_by_its_path():
    with pytest.raises(FormatError, match="logo"):
        reading("a.singline", '{"singline": 1, "style": {"logo": "/home/me/private.png"}}')
