"""Run every benchmark, or the named ones: `python -m tests.benchmarks.run [NAME ...]`."""

import os
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    files = sorted(Path(__file__).parent.glob("*.py"))
    known = [file.stem for file in files if "\ndef main(" in file.read_text(encoding="utf-8")]
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"There is no benchmark {unknown.pop()!r}; choose from {', '.join(known)}.")
    for name in sys.argv[1:] or known:
        print(f"\n== {name}", flush=True)
        # A process each, since they pin cores, open windows and measure memory.
        program = f"from tests.benchmarks.{name} import main; main()"
        subprocess.run([sys.executable, "-c", program], check=True)
