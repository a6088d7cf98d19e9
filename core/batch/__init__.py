"""A whole library of songs, on this computer or on a cluster."""
