"""The timeline: the sound, and the lines, words and syllables laid along it."""
