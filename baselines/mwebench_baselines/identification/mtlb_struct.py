"""MTLB-STRUCT (Taslimipoor, Bahaadini and Kochmar 2020): tags, learnt beside a tree CRF."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from mwebench.tasks.identification import tags
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.configs import MtlbConfig
from mwebench_baselines.identification.tree_crf import is_tree, tree_loss
from mwebench_baselines.identification.windows import windows
from mwebench_baselines.neural.base import Neural
from mwebench_baselines.neural.network import Batch, Head, Item, word_vectors


class TagHead(Head):
    """A class for each word and, in training only, a score for each arc of the tree."""

    def __init__(self, width: int, classes: int, mean_words: float, config: MtlbConfig) -> None:
        super().__init__()
        self.config = config
        self.mean_words = mean_words
        self.dropout = nn.Dropout(config.dropout)
        self.classify = nn.Linear(width, classes)
        if config.tree:
            self.as_head = nn.Linear(width, width)
            self.as_dependent = nn.Linear(width, width)

    def forward(self, hidden: Tensor, batch: Batch) -> Batch:
        return {"tags": self.classify(word_vectors(hidden, batch["first"])).argmax(-1)}

    def loss(self, hidden: Tensor, batch: Batch) -> Tensor:
        words = self.dropout(word_vectors(hidden, batch["first"]))
        mask = batch["first"] > 0
        each = functional.cross_entropy(
            self.classify(words).transpose(1, 2), batch["tags"], reduction="none"
        )
        # Dividing by the corpus's mean length keeps batches of short sentences from counting more.
        loss = (each * mask).sum() / self.mean_words
        if self.config.tree:
            scores = self.as_head(words) @ self.as_dependent(words).transpose(1, 2)
            scores = scores / words.shape[-1] ** 0.5
            trees = tree_loss(scores, batch["parents"], mask & batch["has_tree"][:, None])
            loss = loss + trees.sum() / self.config.tree_divisor
        return loss


class MtlbStruct(Neural[MtlbConfig, Sentence]):
    def study(self, train: Sequence[Sentence]) -> dict[str, Any]:
        classes = {tag for one in train for tag in tags.encode(len(one), one.mwes)}
        mean_words = sum(map(len, train)) / len(train)
        return {"classes": ["O", *sorted(classes - {"O"})], "mean_words": mean_words}

    def make_head(self) -> Head:
        classes, mean_words = len(self.learnt["classes"]), self.learnt["mean_words"]
        return TagHead(self.encoder.width, classes, mean_words, self.config)

    def settled(self, size: int) -> MtlbConfig:
        return replace(self.config, batch_size=self.config.batch_size or (1 if size < 600 else 10))

    def training_items(self, train: Sequence[Sentence]) -> list[Item]:
        classes = {tag: at for at, tag in enumerate(self.learnt["classes"])}
        items: list[Item] = []
        for window in windows(train, self.encoder, self.config.max_pieces):
            whole, heads = train[window.index], window.sentence.heads
            found = tags.encode(len(whole), whole.mwes)[window.start : window.start + len(heads)]
            parents = [head - 1 if head > 0 else at for at, head in enumerate(heads)]
            targets = {
                "tags": np.array([classes[tag] for tag in found]),
                "parents": np.array(parents),
                "has_tree": np.array(is_tree(heads)),
            }
            items.append(window.item | targets)
        return items

    def predict(self, examples: Sequence[Sentence]) -> list[list[MWE]]:
        cut = windows(examples, self.encoder, self.config.max_pieces)
        classes = self.learnt["classes"]
        found = [["O"] * len(sentence) for sentence in examples]
        for at, output in self.network.outputs([window.item for window in cut]):
            window, chosen = cut[at], output["tags"].tolist()
            for word in window.core:
                found[window.index][word] = classes[chosen[word - window.start]]
        return [tags.decode(sentence)[0] for sentence in found]
