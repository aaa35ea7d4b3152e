import importlib
import pkgutil
from functools import reduce

import mdalib as mda


def test_no_module_is_hidden_by_a_function_of_its_name():
    for module in pkgutil.walk_packages(mda.__path__, "mdalib."):
        if not module.name.endswith("__main__"):
            imported = importlib.import_module(module.name)
            assert reduce(getattr, module.name.split(".")[1:], mda) is imported
    assert "KATZHMDA" in mda.methods().index
