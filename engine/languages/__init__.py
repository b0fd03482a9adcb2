"""Languages, and the tasks that turn them into tapes."""
