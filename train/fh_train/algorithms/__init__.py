"""The learning algorithms. Each has its settings, which need no torch, and its own way of collecting samples."""
