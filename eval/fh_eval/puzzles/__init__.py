"""Positions with a clearly right answer, for the mistakes that card players complain of in programs."""
