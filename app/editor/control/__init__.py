"""What the commands do. These turn gestures into calls to `core`, and draw nothing."""
