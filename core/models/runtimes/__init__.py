"""What does the arithmetic: ONNX Runtime, torch, and loops of Singline's own."""
