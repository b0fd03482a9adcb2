"""A network as a set of dynamical systems, one for each symbol: what they do and why it counts."""
