"""The coach: hints, advice on real hands, and the review of a finished one."""
