"""The document, its edits, its history and the project file."""
