"""Which language a song is in."""

from singline.core.song.document import Song


def detect_language(song: Song) -> str:
    import py3langid

    return str(py3langid.classify(" ".join(line.text for line in song.lines))[0])
