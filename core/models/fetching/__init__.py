"""Getting a model onto this computer, ready to run, and taking it off again."""
