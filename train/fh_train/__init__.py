"""Training networks to play, and exporting them as tiers. The only package that needs torch."""
