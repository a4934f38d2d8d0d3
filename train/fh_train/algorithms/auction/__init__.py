"""Training the auction alone."""
