"""The sung pitch: its curve, the notes of each syllable, and their edits."""
