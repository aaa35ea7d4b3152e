import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import mdalib as mda


def test_a_fine_grid_keeps_readable_numbers_where_names_would_be_dropped():
    table = pd.DataFrame(np.eye(51), np.arange(51) / 100, [f"microbe {n}" for n in range(51)])
    ax = mda.plots.heatmap(table, "AUC")
    shown = {tick.get_position()[1]: tick.get_text() for tick in ax.get_yticklabels() if tick.get_text()}
    assert len(shown) == 11
    assert (shown[0.5], shown[15.5], shown[50.5]) == ("0", "0.15", "0.5")
    assert not ax.get_xticklabels()
    plt.close(ax.figure)
