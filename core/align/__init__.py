"""Finding a song's words in what a model heard."""
