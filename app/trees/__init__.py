"""Drawings of trees, tree maps and orbits, for the Parse and Decoder tabs."""
