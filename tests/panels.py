"""Using a widget without a browser."""

import base64
import io
import re

import pandas as pd


def set_to(panel, **values):
    for name, value in values.items():
        panel.controls[name].value = value
    panel.wait()
    return panel.output.value


def choose(panel, *labels):
    """Answer the questions that a file leaves open."""
    for label in labels:
        (menu,) = (menu for menu in panel.controls["answers"].menus.values() if label in dict(menu.options))
        menu.label = label
        panel.wait()
    return panel.output.value


def downloaded(page):
    return pd.read_csv(io.BytesIO(base64.b64decode(re.search('text/csv;base64,([^"]+)', page)[1])))
