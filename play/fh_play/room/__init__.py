"""The card room: matches, their storage, and the ladder of tables."""
