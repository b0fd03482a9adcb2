"""Training many tiny networks at once."""
