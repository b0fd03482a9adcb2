"""Both papers repeated afresh: the runs, their comparison with print, and the report."""
