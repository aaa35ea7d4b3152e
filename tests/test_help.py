"""Every public name has help that describes its arguments, and an example that runs."""

import doctest
import inspect

import api
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpydoc.docscrape import NumpyDocString

import mdalib as mda
from mdalib.methods.registry import registry

PUBLIC = {name: thing for section in api.sections().values() for name, thing in section.items()}
METHODS = {name: cls for name, cls in registry().items() if cls.is_built_in() and not cls.only_forecasts()}


@pytest.mark.parametrize("name", PUBLIC)
def test_each_argument_and_result_is_described(name):
    for thing in (PUBLIC[name], *api.members(PUBLIC[name]).values()):
        parsed = NumpyDocString(inspect.getdoc(thing))
        if thing is mda.UserError or parsed["Attributes"]:  # users meet these, and do not make them
            continue
        signature = inspect.signature(thing)
        described = [parameter.name.lstrip("*") for parameter in parsed["Parameters"] if parameter.desc]
        assert described == [argument for argument in signature.parameters if argument != "self"]
        assert inspect.isclass(thing) or signature.return_annotation is None or parsed["Returns"]


@pytest.mark.parametrize("name", PUBLIC | METHODS)
def test_the_example_runs(name, hmdad, combined, cohorts, tmp_path, monkeypatch):
    if name == "GATMDA":
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    text, space = inspect.getdoc((PUBLIC | METHODS)[name]), {"mda": mda, "np": np, "pd": pd, "__name__": "__main__"}
    example, failures = doctest.DocTestParser().get_doctest(text, space, name, None, 0), []
    assert example.examples
    doctest.DocTestRunner().run(example, out=failures.append)
    plt.close("all")
    assert not failures, failures[0]


@pytest.mark.parametrize("name", mda.published())
def test_a_methods_help_has_its_paper_equations_and_parameters(name):
    method = mda.method(name)
    parsed = NumpyDocString(method.__doc__)
    assert {parameter.name for parameter in parsed["Parameters"]} >= set(method.ranges())
    assert str(method.paper) in parsed["References"][0] and method.equations.split()[0] in "".join(parsed["Notes"])


def test_the_reference_page_is_current():
    assert api.PAGE.read_text(encoding="utf-8") == api.page(), "run: python benchmarks/api.py"
