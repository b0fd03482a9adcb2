"""What is saved and opened."""
