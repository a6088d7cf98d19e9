"""From a checkpoint to the files that the runtimes load. This runs once, in a child process."""
