"""A CRF over unlabelled dependency trees, projective or not, by the matrix-tree theorem."""

from collections.abc import Sequence

import torch
from torch import Tensor


def is_tree(heads: Sequence[int]) -> bool:
    """Whether the heads (0 for the root) have one root, no gap and no cycle."""
    if heads.count(0) != 1 or min(heads) < 0:
        return False
    rooted = {0}
    for start in range(1, len(heads) + 1):
        path, word = set(), start
        while word not in rooted:
            if word in path:
                return False
            path.add(word)
            word = heads[word - 1]
        rooted |= path
    return True


def tree_loss(scores: Tensor, parents: Tensor, mask: Tensor) -> Tensor:
    """Each sentence's negative log-likelihood (Koo et al. 2007, single root).

    `scores[b, h, d]` scores word h as the head of d, and the diagonal d as the root. So
    `parents[b, d]` is the head's position from 0, or d for the root.
    """
    # Confident scores make the matrix ill-conditioned. MPS has no doubles.
    scores = scores.float() if scores.is_mps else scores.double()
    pairs = mask[:, :, None] & mask[:, None, :]
    scores = scores.masked_fill(~pairs, -1e4)
    # Every tree has one arc into each word, so shifting a column leaves the likelihood alone.
    scores = (scores - scores.amax(1, keepdim=True).detach()).clamp(min=-25)
    weights = scores.exp() * pairs
    roots = weights.diagonal(dim1=1, dim2=2)
    arcs = weights - torch.diag_embed(roots)
    laplacian = torch.diag_embed(arcs.sum(1)) - arcs
    matrix = torch.cat([roots[:, None], laplacian[:, 1:]], 1) + torch.diag_embed(~mask)
    gold = (scores.gather(1, parents[:, None]).squeeze(1) * mask).sum(1)
    return (torch.linalg.slogdet(matrix).logabsdet - gold).float()  # type: ignore[no-any-return]
