"""The Dynamics tab: watch one network learn, and see how it works."""
