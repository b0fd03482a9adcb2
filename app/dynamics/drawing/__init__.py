"""What the tab's plots and strips are painted with."""
