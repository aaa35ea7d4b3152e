"""Several methods' opinions as one list."""

from collections.abc import Iterable

import pandas as pd

from mdalib.errors import whole_number
from mdalib.evaluation.runner import labelled
from mdalib.evidence.associations import Associations
from mdalib.methods.prediction import ranked
from mdalib.methods.registry import MethodLike
from mdalib.names import causes
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.ties import chance_within, standing


def consensus(
    disease: str,
    methods: Iterable[MethodLike] = ("Scout", "RP3", "EASE"),
    data: Associations | str = CURRENT,
    n: int = 20,
) -> pd.DataFrame:
    """Candidates by their mean reciprocal place, with each method's place and the share that put it in their top n.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    methods : list, optional
        Methods or their names; a dict gives them your own labels.
    data : Associations or str, default "current"
        The table of associations, or its name.
    n : int, default 20
        How many to list.

    Returns
    -------
    DataFrame
        A row for each candidate, the best first.

    Examples
    --------
    >>> len(mda.consensus("Asthma", ["RP3", "BRWMDA"], "hmdad", n=5))
    5
    """
    data, n = dataset(data), whole_number("n", n, 1)
    choice = data.ask(disease)
    defining = causes.among(causes.of(choice.mesh_id), data.microbe_info["lineage"])
    unknown, places, inside = ~data.known_for(choice) & ~defining, {}, []
    for label, method in labelled(methods).items():
        scores = method.fit(data).of(choice)[unknown]
        above, group = standing(scores, scores)
        places[label] = above + (group + 1) / 2
        inside.append(chance_within(n, above, group))
    each = pd.DataFrame(places)
    # The 10 keeps one method's first place from outvoting all the others.
    both = {
        "microbe": data.microbes[unknown],
        "score": (11 / (10 + each)).mean(axis=1),
        "agreement": sum(inside) / len(inside),
    }
    return data.stamp(ranked(pd.DataFrame(both).join(each), n).assign(disease=choice.name))
