"""The science, with no knowledge of any window."""
