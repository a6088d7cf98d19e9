"""The model, run in a process of its own so that it can neither stall nor crash the window."""
