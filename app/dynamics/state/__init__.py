"""The tab's work and what is worked out from it. Nothing here draws."""
