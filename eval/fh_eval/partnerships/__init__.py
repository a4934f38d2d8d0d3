"""Cross-play: every partnership of some agents against one opposition, and its report."""
