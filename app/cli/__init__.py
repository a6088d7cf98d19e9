"""Commands. They parse arguments and print; the work is done in `singline.core`."""
