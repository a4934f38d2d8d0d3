"""Scores, rules and house options in a player's words."""
