"""Search and its parts: the samplers of hidden cards, playouts, equity, and the race between moves."""
