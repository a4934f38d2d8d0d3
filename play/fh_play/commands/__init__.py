"""The commands `fh play`, `fh advise` and `fh review`."""
