"""Plumbing that knows nothing of cards: files, folders, locks, signals, threads, progress and words."""
