"""Puts faults that other lyric tools have into a copy of Singline, and sees that a test fails.

    python tests/bench/put_back.py [WORD ...]

With words, only the faults whose descriptions hold one. The exit status is 1 if any goes unnoticed.
"""

# ruff: noqa: E501

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TESTS_FAILED = 1


class Fault(NamedTuple):
    what: str
    test: str
    file: str
    sound: str
    faulty: str


# fmt: off
FAULTS = [
    Fault("words are placed before the break that they follow",
          "core/align/test_aligner.py::test_words_after_a_break_are_not_placed_before_it",
          "core/align/search.py", "rest = lattice.rest(first, last)",
          "rest = lattice.rest(first, last) - 30; lattice.stray_cost = None"),
    Fault("backing vocals pull the lead",
          "core/align/test_aligner.py::test_backing_vocals_do_not_pull_the_lead",
          "core/text/words.py", "backing=bool(bracketed[core])", "backing=False"),
    Fault("a word repeated at once is timed once",
          "core/align/test_repeats.py",
          "core/align/script.py", "    if words and backing == all(",
          "    words = list({sung.tokens: sung for sung in words}.values())\n"
          "    if words and backing == all("),
    Fault("the user's case is changed",
          "core/text/test_sheet.py::test_any_text_comes_back_exactly_as_typed",
          "core/text/words.py", "(Syllable(typed),)", "(Syllable(typed.lower()),)"),
    Fault("digits get no time",
          "core/align/test_aligner.py::test_digits_and_unknown_marks_are_timed",
          "core/align/script.py", "(any(spoken) or any(map(str.isalnum, word.text)))",
          "any(map(str.isalpha, word.text))"),
    Fault("an unknown mark crashes the run",
          "core/align/test_aligner.py::test_digits_and_unknown_marks_are_timed",
          "core/align/script.py", "spoken_line(line, language, engine.alphabet)",
          "spoken_line(line, language, engine.alphabet); line.text.encode('latin-1')"),
    Fault("an unspaced Japanese line is one word",
          "core/text/test_words.py::test_words",
          "core/text/words.py", 'rf"{KANJI_RUN}|{_CORES}"', r'rf"\S+|{_CORES}"'),
    Fault("small kana and the long-vowel mark are split off",
          "core/text/test_words.py::test_words",
          "core/text/japanese.py", "ャュョヮッｧ-ｰー", "ヮッｧ-ｰ"),
    Fault("too much text gets no plain answer",
          "app/cli/test_align.py::test_bad_input_gets_one_sentence_and_changes_nothing -k novel",
          "core/tasks/align.py", "if letters > MAX_LETTERS_A_SECOND * length_ms / 1000:",
          "assert letters <= MAX_LETTERS_A_SECOND * length_ms / 1000\n    if False:"),
    Fault("sync depends on where playback began",
          "app/editor/test_playing.py::test_the_cursor_agrees_with_the_sound_from_any_seek_in_a_vbr_mp3",
          "core/audio/stretch.py", "    centre = first\n",
          "    centre = first = first + first // 50\n"),
    Fault("slow playback changes pitch",
          "core/audio/test_tape.py::test_another_speed_keeps_pitch_and_the_clock",
          "core/audio/stretch.py", "            centre = following\n",
          "            block = tape.stereo(due, due + 2 * hop)[(np.arange(hop) * speed).astype(int)]\n"),
    Fault("wireless headphones get no offset",
          "app/editor/test_latency.py",
          "app/editor/player.py", "return sent_s - self.latency_ms / 1000", "return sent_s"),
    Fault("a text edit destroys timing",
          "core/text/test_retype.py::test_corrections_joins_and_splits_keep_every_time",
          "core/text/retype.py", "    tail = 0 if caret is None",
          "    from singline.core.text.sheet import read_sheet\n    return read_sheet(text)\n"
          "    tail = 0 if caret is None"),
    Fault("one song is saved over another",
          "app/editor/test_files.py::test_one_song_is_never_saved_over_another",
          "app/editor/control/saving.py", "other = path.exists() and", "other = False and"),
    Fault("an export overwrites a neighbour",
          "core/tasks/test_export.py::test_an_existing_file_is_replaced_only_by_force_and_its_neighbours_never",
          "core/tasks/export.py", "    write_atomically(path, data)\n",
          "    write_atomically(path, data)\n    write_atomically(path.with_suffix('.srt'), data)\n"),
    Fault("a line's edge shifts its other words",
          "core/song/test_retime.py::test_a_lines_edge_never_shifts_its_other_words",
          "core/song/retime.py", "reach = Reach.ALONE  #", "pass  #"),
    Fault("a line is redone with no run-up",
          "app/editor/test_playing.py::test_one_line_is_tapped_again_after_a_run_up",
          "app/editor/control/tapping.py", "_RUN_UP_MS = 2500", "_RUN_UP_MS = 0"),
    Fault("lines cannot be timed alone",
          "core/song/test_retime.py::test_lines_alone_can_be_tapped",
          "core/song/document.py", "stamps = (self.start, *[word.start", "stamps = (None, *[word.start"),
    Fault("an empty or negative length reaches an export",
          "core/layout/test_timing.py::test_rounding_leaves_no_empty_or_overlapping_beat",
          "core/layout/flow.py", "max(rounded(beat.end_ms, step_ms), not_before)",
          "rounded(beat.end_ms, step_ms)"),
    Fault("an overlap reaches an export",
          "core/layout/test_timing.py::test_rounding_leaves_no_empty_or_overlapping_beat",
          "core/layout/flow.py", "if placed and placed[-1].end_ms > start:", "if False:"),
    Fault("the fill runs the wrong way in right-to-left text",
          "core/render/test_fill.py::test_ass -k hebrew",
          "core/formats/ass/styled.py", "if piece.rtl and _fills(piece):", "if False:"),
    Fault("[1:02.345] is misread",
          "core/formats/test_reading.py::test_lrc_stamps",
          "core/formats/stamps.py", '(int((fraction or "").ljust(4, "0")[:4]) + 5) // 10',
          "int(fraction or 0) * 10"),
    Fault("timed blank LRC rows are lost",
          "core/formats/test_writing_back.py::test_lrc_keeps_its_tags_and_timed_blank_rows",
          "core/formats/lrc.py", "blanks.append(time)", "pass"),
    Fault("a dependency is unpinned",
          "packaging/test_dependencies.py::test_every_dependency_has_a_floor_and_a_ceiling",
          "pyproject.toml", '"click>=', '"click", "click>='),
]
# fmt: on


def verdict(fault, copy):
    path = copy / fault.file
    text = path.read_text("utf-8")
    if fault.sound not in text:
        return "OUTDATED"
    path.write_text(text.replace(fault.sound, fault.faulty, 1), "utf-8")
    command = [sys.executable, "-m", "pytest", "-x", "--tb=line", *f"tests/{fault.test}".split()]
    # The copy's links give it the name `singline`, ahead of the installed one.
    environment = {**os.environ, "PYTHONPATH": str(copy / "packaging" / "typing")}
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    path.write_text(text, "utf-8")
    if done.returncode != TESTS_FAILED or "\nFAILED " not in done.stdout:
        return "UNNOTICED"
    return f"caught ({done.stdout.split('= FAILURES =')[1].splitlines()[1][-70:].strip()})"


def main(*words):
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "singline")
        ignore = shutil.ignore_patterns(".*", "build", "dist", "node_modules")
        shutil.copytree(ROOT, copy, symlinks=True, ignore=ignore)
        for fault in FAULTS:
            if not words or any(word in fault.what for word in words):
                found = verdict(fault, copy)
                missed += not found.startswith("caught")
                print(f"{fault.what}: {found}", flush=True)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
