"""GATMDA: graph attention with an inductive-completion decoder. It needs the `torch` extra."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mdalib.errors import UserError
from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.similarity.graph import unit_rows


def attend(torch: Any, nodes: Any, attention: Any, source: Any, target: Any) -> Any:
    """One layer of graph attention on `nodes` (nodes x heads x width), along the edges from source to target."""
    own, other = ((nodes * part).sum(dim=2) for part in attention)
    weights = torch.nn.functional.leaky_relu(own[target] + other[source], 0.2).clamp(max=30).exp()
    weights = weights / torch.zeros_like(own).index_add(0, target, weights)[target]
    return torch.zeros_like(nodes).index_add(0, target, weights[:, :, None] * nodes[source])


@dataclass(frozen=True)
class GATMDA(Method):
    """Embed each node by attending to its known partners, and score a pair by a product of two embeddings.

    Our choice: one layer of two heads with a skip connection, no talking heads, and the default values. The
    features are the training similarities; the released script takes them from the whole matrix.
    """

    paper = Paper("Long et al.", 2021, "microbe-disease prediction")
    fidelity = "reconstructed"
    memory = Memory(similarities=4, like_known=10)

    width: int = parameter(8, between=(2, 64), about="features of each attention head")
    rate: float = parameter(0.02, between=(1e-3, 0.1), log=True, about="Adam's learning rate")
    decay: float = parameter(1e-3, between=(1e-6, 0.1), log=True, about="weight decay")
    rounds: int = parameter(60, between=(5, 1000), log=True, about="training steps", tune=False)

    def score(self, network: Network) -> Matrix:
        try:
            import torch
        except ImportError:
            raise UserError('GATMDA needs PyTorch; in the checkout, run: pip install ".[torch]"') from None

        rng, count, hidden = np.random.default_rng(self.seed), len(network.known), 2 * self.width
        known = torch.tensor(network.known)
        features = [torch.tensor(unit_rows(side - side.mean(axis=0))) for side in (network.diseases, network.microbes)]
        shapes = [(len(side), hidden) for side in features] + [(2, 2, self.width), (2, hidden, hidden), (1,)]
        weights = [torch.tensor(rng.normal(0, 0.1, shape), requires_grad=True) for shape in shapes]
        into_diseases, into_microbes, attention, decoder, bias = weights
        disease, microbe = network.known.nonzero()
        everyone = np.arange(sum(known.shape))
        source = torch.tensor(np.concatenate([disease, microbe + count, everyone]))
        target = torch.tensor(np.concatenate([microbe + count, disease, everyone]))

        def logits() -> Any:
            nodes = torch.cat([features[0] @ into_diseases, features[1] @ into_microbes])
            heard = attend(torch, nodes.view(-1, 2, self.width), attention, source, target).flatten(1)
            embedded = torch.nn.functional.elu(nodes + heard)
            return (embedded[:count] @ decoder[0]) @ (embedded[count:] @ decoder[1]).T + bias

        balance = (1 - known).sum() / known.sum().clamp(min=1)
        optimiser = torch.optim.Adam(weights, self.rate, weight_decay=self.decay)
        for _ in range(self.rounds):
            optimiser.zero_grad()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits(), known, pos_weight=balance)
            loss.backward()
            optimiser.step()
            network.watch(loss.item)
        return logits().detach().numpy()
