"""The parts of the tab. They draw scenes, and tell the model what the user does."""
