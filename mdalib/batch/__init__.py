"""Running the notebooks through papermill, into a folder of pages, tables and figures."""
