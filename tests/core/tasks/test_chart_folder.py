from msgspec.structs import replace

from singline.core.base.progress import Progress
from singline.core.tasks.align import attach_audio
from singline.core.tasks.chart_folder import export_chart_folder
from support.demo import DEMO_AUDIO
from support.formats import reading


def test_a_folder_says_when_its_artist_is_unknown(tmp_path):
    chart = reading("a.txt", "#BPM:300\n: 0 4 0 go \n: 4 4 2 on\nE").song
    song = replace(attach_audio(chart, DEMO_AUDIO), title="Go", artist="")
    assert "--artist" in export_chart_folder(song, tmp_path, Progress())[-1]
    assert (tmp_path / "Unknown - Go.txt").is_file()
    assert export_chart_folder(replace(song, artist="Bo"), tmp_path, Progress()) == ()
