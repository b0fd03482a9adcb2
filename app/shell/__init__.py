"""The window, and the parts that all its tabs are built from."""
