"""Controls for exploring results. Each also shows its default state where no kernel is running."""

from mdalib.widgets.browsers import data_browser, similarity_browser, top_list
from mdalib.widgets.candidates import discovery
from mdalib.widgets.comparing import comparison
from mdalib.widgets.forecasting import forecast
from mdalib.widgets.literature import known
from mdalib.widgets.tuning import tuner
from mdalib.widgets.uploading import upload

__all__ = [
    "comparison",
    "data_browser",
    "discovery",
    "forecast",
    "known",
    "similarity_browser",
    "top_list",
    "tuner",
    "upload",
]
