"""The Experiments tab: populations and grids of networks, and the papers reproduced."""
