"""The one table of commands. Menus, keys, the palette and the manual's key list all read it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from singline.app.editor.control.modelling import Depth
from singline.core.song import restructure, retime
from singline.core.song.document import NoteKind
from singline.core.song.marks import Edge
from singline.core.song.parts import Level
from singline.core.song.stems import StemKind

if TYPE_CHECKING:
    from singline.app.editor.window import Window


class Action(NamedTuple):
    name: str  # never changes, since rebound keys are saved under it
    title: str
    keys: str  # separated by spaces
    run: Callable[["Window"], object]
    checked: Callable[["Window"], bool] | None = None
    needs_song: bool = True
    on_note: bool = False  # its keys work only while a note is selected, and then outrank others


Menu = list[list[Action]]  # groups, which separators divide

NUDGE_MS, SLIDE_MS, SKIP_MS = 10, 50, 2000
START, END = Edge
VOCALS, ACCOMPANIMENT = StemKind

A, ALWAYS, ON_NOTE = Action, partial(Action, needs_song=False), partial(Action, on_note=True)
# fmt: off
MENUS: dict[str, Menu] = {
    "File": [
        [
            ALWAYS("new", "New", "Ctrl+N", lambda w: w.files.new()),
            ALWAYS("open", "Open…", "Ctrl+O", lambda w: w.files.choose()),
            A("import", "Import Lyrics…", "Ctrl+I", lambda w: w.files.choose_lyrics()),
            ALWAYS("queue", "Time a Folder…", "Ctrl+Shift+O", lambda w: w.queue.show()),
        ], [
            A("save", "Save", "Ctrl+S", lambda w: w.saving.save()),
            A("save-as", "Save As…", "Ctrl+Shift+S", lambda w: w.saving.save_as()),
            A("export", "Export…", "Ctrl+E", lambda w: w.exporting.export()),
            A("render", "Render Video…", "Ctrl+Shift+E", lambda w: w.exporting.render()),
        ], [
            ALWAYS("quit", "Quit", "Ctrl+Q", lambda w: w.close()),
        ],
    ],
    "Edit": [
        [
            A("undo", "Undo", "Ctrl+Z", lambda w: w.session.undo()),
            A("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda w: w.session.redo()),
        ], [
            A("lyrics", "Switch Between Lyrics and Timeline", "F6",
              lambda w: w.desk.switch_focus()),
            A("find", "Find and Replace", "Ctrl+F Ctrl+H", lambda w: w.desk.find_bar.open()),
            A("syllables", "Edit Syllables and Spoken Form", "F2", lambda w: w.desk.edit_word()),
        ], [
            A("transcribe", "Transcribe the Audio…", "Ctrl+T",
              lambda w: w.transcribing.transcribe()),
            A("translate", "Translate the Lyrics…", "", lambda w: w.translating.translate()),
        ], [
            A("split-line", "Split Line Before Word", "B",
              lambda w: w.editing.on_word("Split Line", restructure.split_line)),
            A("join-lines", "Join Line with Next", "Shift+B", lambda w: w.editing.join_lines()),
            A("split-word", "Split Word Before Syllable", "V",
              lambda w: w.editing.on_word("Split Word", restructure.split_word)),
            A("join-words", "Join Word with Next", "Shift+V",
              lambda w: w.editing.on_word("Join Words", restructure.join_words)),
            A("split-syllable", "Split Syllable", "C",
              lambda w: w.editing.on_word("Split", restructure.split_syllable, Depth.FILL)),
            A("join-syllables", "Join Syllable with Next", "Shift+C",
              lambda w: w.editing.on_word("Join", restructure.join_syllables)),
        ], [
            A("backing", "Backing Vocals or Lead", "", lambda w: w.editing.toggle_backing()),
            A("aside", "Set Line Aside", "", lambda w: w.editing.overrule(w.session.line_ids)),
        ],
    ],
    "Select": [
        [
            A("previous", "Previous Word", "Left", lambda w: w.selecting.step(-1)),
            A("next", "Next Word", "Right", lambda w: w.selecting.step(1)),
            A("previous-line", "Previous Line", "Up Z", lambda w: w.selecting.step_line(-1)),
            A("next-line", "Next Line", "Down X", lambda w: w.selecting.step_line(1)),
            A("first", "First", "Home", lambda w: w.selecting.to_end(last=False)),
            A("last", "Last", "End", lambda w: w.selecting.to_end(last=True)),
            A("at-cursor", "What Is at the Cursor", "/", lambda w: w.selecting.at_cursor()),
        ], [
            A("extend-back", "Extend Back", "Shift+Left", lambda w: w.selecting.extend(-1)),
            A("extend-on", "Extend On", "Shift+Right", lambda w: w.selecting.extend(1)),
            A("extend-up", "Extend a Line Back", "Shift+Up", lambda w: w.selecting.extend_line(-1)),
            A("extend-down", "Extend a Line On", "Shift+Down",
              lambda w: w.selecting.extend_line(1)),
            A("all", "All Lines", "Ctrl+A", lambda w: w.selecting.everything()),
        ], [
            A("by-lines", "Work on Lines", "1", lambda w: w.selecting.set_level(Level.LINE)),
            A("by-words", "Work on Words", "2", lambda w: w.selecting.set_level(Level.WORD)),
            A("by-syllables", "Work on Syllables", "3",
              lambda w: w.selecting.set_level(Level.SYLLABLE)),
        ],
    ],
    "Timing": [
        [
            A("align", "Align", "F5", lambda w: w.modelling.align()),
            A("realign", "Re-align Selected Lines", "Shift+F5",
              lambda w: w.modelling.realign_selection()),
            A("realign-on", "Re-align from Here On", "Ctrl+F5",
              lambda w: w.modelling.realign_onwards()),
            ALWAYS("model", "Choose Model…", "", lambda w: w.asking.model()),
        ], [
            A("start-earlier", "Start 10 ms Earlier", "Alt+Left",
              lambda w: w.editing.nudge(START, -NUDGE_MS)),
            A("start-later", "Start 10 ms Later", "Alt+Right",
              lambda w: w.editing.nudge(START, NUDGE_MS)),
            A("end-earlier", "End 10 ms Earlier", "Alt+Shift+Left",
              lambda w: w.editing.nudge(END, -NUDGE_MS)),
            A("end-later", "End 10 ms Later", "Alt+Shift+Right",
              lambda w: w.editing.nudge(END, NUDGE_MS)),
            A("move-earlier", "Move 50 ms Earlier", "Ctrl+Left",
              lambda w: w.dragging.slide(-SLIDE_MS)),
            A("move-later", "Move 50 ms Later", "Ctrl+Right", lambda w: w.dragging.slide(SLIDE_MS)),
            A("start-here", "Start at the Cursor", "[",
              lambda w: w.editing.set_edge(START, w.player.position_ms)),
            A("end-here", "End at the Cursor", "]",
              lambda w: w.editing.set_edge(END, w.player.position_ms)),
        ], [
            A("shift", "Shift Selection…", "", lambda w: w.asking.shift(whole=False)),
            A("shift-song", "Shift Whole Song…", "", lambda w: w.asking.shift(whole=True)),
            A("twins", "Copy Timing to Repeats", "M", lambda w: w.editing.copy_to_twins()),
        ], [
            A("pin", "Pin", "P", lambda w: w.editing.on_parts("Pin", retime.pin)),
            A("unpin", "Unpin", "U", lambda w: w.editing.on_parts("Unpin", retime.unpin)),
            A("clear", "Clear Times", "Del",
              lambda w: w.editing.on_parts("Clear Times", retime.clear_times)),
        ],
    ],
    "Review": [
        [
            A("doubtful", "Next Doubtful Line", "N", lambda w: w.reviewing.step(1)),
            A("doubtful-back", "Previous Doubtful Line", "Shift+N", lambda w: w.reviewing.step(-1)),
            A("accept-on", "Accept Line and Go On", "Enter Return G",
              lambda w: w.reviewing.accept_and_go_on()),
            A("accept", "Accept Line", "A", lambda w: w.reviewing.accept()),
            A("findings", "Go to the Findings", "F8", lambda w: w.desk.focus_review()),
        ], [
            A("tapping", "Tap Along", "F7",
              lambda w: w.tapping.toggle(), lambda w: w.tapping.active),
            A("tap", "Tap a Start", "T", lambda w: w.tapping.tap()),
            A("tap-end", "Tap an End", "Y", lambda w: w.tapping.end_here()),
            A("tap-back", "Take Back a Tap", "Backspace", lambda w: w.tapping.take_back()),
            A("tap-line", "Tap This Line Again", "Shift+T", lambda w: w.tapping.redo_line()),
        ],
    ],
    "Melody": [
        [
            A("find-notes", "Find Notes", "F9", lambda w: w.melody.find()),
            A("roll", "Piano Roll", "4",
              lambda w: w.melody.toggle_roll(), lambda w: w.desk.timeline.roll.is_open),
            A("curve", "Pitch Curve", "",
              lambda w: w.melody.toggle_curve(), lambda w: w.desk.timeline.roll.shows_curve),
            A("sound-notes", "Sound the Notes", "O",
              lambda w: w.melody.toggle_sound(), lambda w: w.melody.notes.sounding),
        ], [
            A("note-hear", "Hear Note", "I", lambda w: w.melody.notes.hear()),
            A("note-unsure", "Next Unsure Note", "J",
              lambda w: w.melody.notes.step(1, unsure=True)),
        ], [
            A("note-up", "Semitone Up", "Alt+Up", lambda w: w.melody.notes.transpose(1)),
            A("note-down", "Semitone Down", "Alt+Down", lambda w: w.melody.notes.transpose(-1)),
            A("octave-up", "Octave Up", "Alt+Shift+Up", lambda w: w.melody.notes.transpose(12)),
            A("octave-down", "Octave Down", "Alt+Shift+Down",
              lambda w: w.melody.notes.transpose(-12)),
        ], [
            A("note-golden", "Golden Note", "8", lambda w: w.melody.notes.mark(NoteKind.GOLDEN)),
            A("note-rap", "Rap Note", "9", lambda w: w.melody.notes.mark(NoteKind.RAP)),
            A("note-free", "Unscored Note", "0", lambda w: w.melody.notes.mark(NoteKind.UNSCORED)),
            A("note-again", "Find Selected Notes Again", "Shift+F9",
              lambda w: w.melody.find(w.session.parts)),
        ],
    ],
    "Note": [
        [
            ON_NOTE("note-previous", "Previous Note", "Left", lambda w: w.melody.notes.step(-1)),
            ON_NOTE("note-next", "Next Note", "Right", lambda w: w.melody.notes.step(1)),
        ], [
            ON_NOTE("note-raise", "Raise Note", "Up", lambda w: w.melody.notes.transpose(1)),
            ON_NOTE("note-lower", "Lower Note", "Down", lambda w: w.melody.notes.transpose(-1)),
            ON_NOTE("note-raise-octave", "Raise Note an Octave", "Shift+Up",
                    lambda w: w.melody.notes.transpose(12)),
            ON_NOTE("note-lower-octave", "Lower Note an Octave", "Shift+Down",
                    lambda w: w.melody.notes.transpose(-12)),
        ], [
            ON_NOTE("note-start-earlier", "Start Note Earlier", "Alt+Left",
                    lambda w: w.melody.notes.nudge(START, -1)),
            ON_NOTE("note-start-later", "Start Note Later", "Alt+Right",
                    lambda w: w.melody.notes.nudge(START, 1)),
            ON_NOTE("note-end-earlier", "End Note Earlier", "Alt+Shift+Left",
                    lambda w: w.melody.notes.nudge(END, -1)),
            ON_NOTE("note-end-later", "End Note Later", "Alt+Shift+Right",
                    lambda w: w.melody.notes.nudge(END, 1)),
        ], [
            ON_NOTE("note-split", "Split Note", "C", lambda w: w.melody.notes.split()),
            ON_NOTE("note-join", "Join Note with Next", "Shift+C", lambda w: w.melody.notes.join()),
            ON_NOTE("note-remove", "Remove Note", "Del", lambda w: w.melody.notes.remove()),
        ],
    ],
    "Audio": [
        [
            A("separate", "Separate the Vocals…", "", lambda w: w.stemming.separate()),
            A("own-vocals", "Open a Vocals File…", "", lambda w: w.stemming.choose(VOCALS)),
            A("own-accompaniment", "Open an Accompaniment File…", "",
              lambda w: w.stemming.choose(ACCOMPANIMENT)),
            A("export-stems", "Export Stems…", "", lambda w: w.stemming.export()),
            A("forget-stems", "Forget the Stems", "", lambda w: w.stemming.forget()),
        ], [
            A("show-mix", "Show and Play the Mix", "Ctrl+1",
              lambda w: w.stemming.show(None), lambda w: w.stemming.shown is None),
            A("show-vocals", "Show and Play the Vocals", "Ctrl+2",
              lambda w: w.stemming.show(VOCALS), lambda w: w.stemming.shown is VOCALS),
            A("show-accompaniment", "Show and Play the Accompaniment", "Ctrl+3",
              lambda w: w.stemming.show(ACCOMPANIMENT),
              lambda w: w.stemming.shown is ACCOMPANIMENT),
        ], [
            A("hear-vocals", "Let Models Listen to the Vocals", "",
              lambda w: w.stemming.toggle_hearing(), lambda w: w.stemming.hearing_vocals),
        ], [
            A("relink", "Relink Audio…", "", lambda w: w.audio.choose("Relink Audio")),
            A("replace-audio", "Replace Audio…", "", lambda w: w.audio.choose("Replace Audio")),
        ],
    ],
    "Play": [
        [
            A("play", "Play or Pause", "Space", lambda w: w.listening.toggle()),
            A("stop", "Stop", "Esc H", lambda w: w.stop()),
            A("back", "Back 2 s", ",", lambda w: w.listening.skip(-SKIP_MS)),
            A("forward", "Forward 2 s", ".", lambda w: w.listening.skip(SKIP_MS)),
        ], [
            A("play-selection", "Play Selection", "S", lambda w: w.listening.play_selection()),
            A("play-line", "Play Line", "R", lambda w: w.listening.play_lines()),
            A("play-before", "Play Half a Second Before", "Q", lambda w: w.listening.play_before()),
            A("play-after", "Play Half a Second After", "W", lambda w: w.listening.play_after()),
            A("play-first", "Play First Half Second", "E", lambda w: w.listening.play_beginning()),
            A("play-last", "Play Last Half Second", "D", lambda w: w.listening.play_ending()),
        ], [
            A("loop", "Loop Selection", "L",
              lambda w: w.listening.toggle_loop(), lambda w: w.listening.looping),
            A("clicks", "Click on Each Onset", "K",
              lambda w: w.listening.toggle_clicks(), lambda w: w.listening.clicking),
            A("slower", "Slower", "-", lambda w: w.listening.step_speed(-1)),
            A("faster", "Faster", "= +", lambda w: w.listening.step_speed(1)),
        ], [
            ALWAYS("output", "Sound Output and Latency…", "", lambda w: w.asking.output()),
        ],
    ],
    "View": [
        [
            A("zoom-in", "Zoom In", "Ctrl+= Ctrl++", lambda w: w.selecting.zoom(1.6)),
            A("zoom-out", "Zoom Out", "Ctrl+-", lambda w: w.selecting.zoom(1 / 1.6)),
            A("fit", "Zoom to Selection", "F", lambda w: w.selecting.fit_selection()),
            A("fit-song", "Zoom to Whole Song", "Shift+F", lambda w: w.selecting.fit_song()),
            A("follow", "Follow Playback", "",
              lambda w: w.toggle("follow"), lambda w: w.preferences.follow),
        ], [
            A("waveform", "Waveform", "",
              lambda w: w.toggle("waveform"), lambda w: w.preferences.waveform),
            A("spectrogram", "Spectrogram", "",
              lambda w: w.toggle("spectrogram"), lambda w: w.preferences.spectrogram),
            A("full-screen", "Full-Screen Preview", "F11", lambda w: w.desk.toggle_full_screen()),
        ], [
            ALWAYS("theme-system", "System Theme", "",
              lambda w: w.set_theme("system"), lambda w: w.preferences.theme == "system"),
            ALWAYS("theme-light", "Light Theme", "",
              lambda w: w.set_theme("light"), lambda w: w.preferences.theme == "light"),
            ALWAYS("theme-dark", "Dark Theme", "",
              lambda w: w.set_theme("dark"), lambda w: w.preferences.theme == "dark"),
        ],
    ],
    "Help": [
        [
            ALWAYS("palette", "Find a Command…", "Ctrl+K Ctrl+Shift+P",
              lambda w: w.commands.open_palette()),
            ALWAYS("keys", "Keys…", "F1", lambda w: w.commands.edit_keys()),
            ALWAYS("about", "About Singline", "", lambda w: w.asking.about()),
        ],
    ],
}
# fmt: on
ACTIONS = {each.name: each for groups in MENUS.values() for group in groups for each in group}


def menu_caption(menu: str) -> str:
    """For lists of keys, in which a note's must stand apart."""
    return "On a selected note" if MENUS[menu][0][0].on_note else menu


def key_list() -> str:
    """The manual's table of keys, in Markdown."""

    def keys(action: Action) -> str:
        return " or ".join(f"`{key}`" for key in action.keys.split())

    rows = [
        f"| {menu_caption(menu)} | {action.title.rstrip('…')} | {keys(action)} |"
        for menu, groups in MENUS.items()
        for group in groups
        for action in group
        if action.keys
    ]
    return "\n".join(["| Menu | Command | Keys |", "|---|---|---|", *rows])
