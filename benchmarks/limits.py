"""How soon a large file with too many names is refused: python benchmarks/limits.py"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from pages import publish

SIZE = 196_000_000
_READ = """
import resource, sys, time
start = time.perf_counter()
import mdalib as mda
try:
    mda.read(sys.argv[1])
except mda.UserError as error:
    assert "past the limit" in str(error), error
    print(f"{time.perf_counter() - start:.1f}", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f}")
"""


def write(path: Path, header: str, row) -> None:
    """Rows until the file has its size. `row` gets each one's number, and the share that is written."""
    with path.open("w") as file:
        written, number = file.write(header), 0
        while written < SIZE:
            written += file.write(row(number, written / SIZE))
            number += 1


def main() -> None:
    diseases = ",".join(f"disease {number}" for number in range(500))
    files = {
        "records, each with a new microbe": ("disease,microbe\n", lambda n, _: f"disease {n % 50},microbe {n}\n"),
        "records, with the new ones at the end": (
            "disease,microbe\n",
            lambda n, share: f"disease {n % 50},microbe {n if share > 0.95 else n % 1000}\n",
        ),
        "a matrix": (f"microbe,{diseases}\n", lambda n, _: f"microbe {n}{',0,1' * 250}\n"),
    }
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (header, row) in files.items():
            write(path := Path(folder, "large.csv"), header, row)
            rows[name] = subprocess.check_output([sys.executable, "-c", _READ, path], text=True).split()
    publish("performance.md", "refused", pd.DataFrame(rows, ["seconds", "peak GB"]).T.rename_axis("196 MB of"))


if __name__ == "__main__":
    main()
