"""Trained networks without torch: tier files, the one policy and its back ends, and the search that a tier guides."""
