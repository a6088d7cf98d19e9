"""Video and CD+G."""
