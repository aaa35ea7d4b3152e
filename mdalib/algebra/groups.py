"""Which microbes are interchangeable."""

import numpy as np


class Groups:
    """`index` gives each microbe's group, `first` each group's first microbe, and `counts` its number of members."""

    def __init__(self, index: np.ndarray, first: np.ndarray, counts: np.ndarray) -> None:
        self.index, self.first = index, first
        self.counts = counts.astype(float)
        self.as_column = self.counts[:, None]

    @classmethod
    def of(cls, marks: np.ndarray, kinds: np.ndarray | None = None) -> "Groups":
        """The groups of equal columns in a boolean matrix. Columns of different `kinds`, whole numbers, stay apart."""
        packed = np.packbits(marks, axis=0).T
        if kinds is not None:
            packed = np.column_stack([packed, kinds.astype(np.int64)[:, None].view(np.uint8)])
        # Each column's bytes as one value, which sorts far faster than rows of numbers do.
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        _, first, index, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        return cls(index, first, counts)

    def after(self, others: int) -> "Groups":
        """The groups of a longer axis, which begins with `others` that each stand alone."""
        alone = np.arange(others)
        index = np.concatenate([alone, others + self.index])
        first = np.concatenate([alone, others + self.first])
        return Groups(index, first, np.concatenate([np.ones(others), self.counts]))

    def __len__(self) -> int:
        return len(self.first)
