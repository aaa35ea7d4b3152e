"""Files and DataFrames as headers and cells. Nothing here knows what a column means."""
