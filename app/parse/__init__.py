"""The Parse tab: type a string, and see the tree that two networks make of it."""
