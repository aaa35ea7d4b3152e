"""Write the notebooks for nbval: at quick effort, with each exercise's solution as a cell of its own."""

import re
import sys
from pathlib import Path

import nbformat

from mdalib.batch import notebooks

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for path in notebooks.bundled():
    notebook = nbformat.read(path, 4)
    for cell in list(notebook.cells):
        cell.source = cell.source.replace('effort = "normal"', 'effort = "quick"')
        for solution in re.findall(r"<summary>Solution</summary>\s*```python\n(.*?)```", cell.source, re.DOTALL):
            notebook.cells.append(nbformat.v4.new_code_cell(solution))
    nbformat.write(notebook, folder / path.name)
