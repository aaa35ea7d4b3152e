"""Controls for exploring results. Each also shows its default state where no kernel is running."""

from mdalib.widgets.browsers import data_browser, similarity_browser, top_list
from mdalib.widgets.candidates import discovery
from mdalib.widgets.tuning import tuner
from mdalib.widgets.uploading import upload

__all__ = ["data_browser", "discovery", "similarity_browser", "top_list", "tuner", "upload"]
