"""Each kind of model: what it is given, and how its outputs are read."""
