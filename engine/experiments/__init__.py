"""Populations, grids of settings, and the papers reproduced."""
