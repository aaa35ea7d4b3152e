import importlib
import pkgutil
import tomllib
from functools import reduce
from pathlib import Path

import yaml

import mdalib as mda


def test_no_module_is_hidden_by_a_function_of_its_name():
    for module in pkgutil.walk_packages(mda.__path__, "mdalib."):
        if not module.name.endswith("__main__"):
            imported = importlib.import_module(module.name)
            assert reduce(getattr, module.name.split(".")[1:], mda) is imported
    assert "KATZHMDA" in mda.methods().index


def test_the_conda_environment_has_the_bounds_of_the_package():
    root = Path(__file__).parent.parent
    ours = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    conda = yaml.safe_load((root / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    listed = {entry.replace("-base", "") for entry in conda if isinstance(entry, str)} - {"pip", "python>=3.11"}
    left_to_pip = ("cyclopts", "python-calamine", "rdata")
    assert listed == {entry for entry in ours if not entry.startswith(left_to_pip)}
