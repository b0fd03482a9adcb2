"""Opens the Cascade Lab window, or runs one of its commands."""

from app.cli import main

if __name__ == "__main__":
    main()
