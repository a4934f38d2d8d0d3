"""The card room: visitors, their matches and friends, storage, and the ladder of tables."""
