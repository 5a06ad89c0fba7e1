"""linker: score every pair of words, and read the MWEs off the links."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.configs import LinkerConfig
from mwebench_baselines.identification import links
from mwebench_baselines.identification.hints import PATHS, RATES, Hints, study_lexicon, study_syntax
from mwebench_baselines.identification.windows import Window, windows
from mwebench_baselines.neural.base import Neural
from mwebench_baselines.neural.network import Batch, Head, Item, word_vectors

# The widths of a word's vector, of each side of the bilinear term, and of a pair's vector.
_WORD, _SIDE, _PAIR = 384, 192, 128
_DISTANCES = 16
# Room for one flag for each distance, path and rate.
_PAIR_HINTS = 48
# For syntax and for the lexicon: the hints about a word, and the one about a pair.
_HINT_GROUPS = [(("tag", "relation"), "path"), (("word_rate",), "pair_rate")]
_MOST_REPEATS = 5


class LinkHead(Head):
    """A link's score is a bilinear term plus a small network that also reads the pair's hints."""

    def __init__(self, width: int, hints: Hints, categories: int, config: LinkerConfig) -> None:
        super().__init__()
        self.config = config
        sizes = {"tag": len(hints.tags), "relation": len(hints.relations), "word_rate": RATES}
        self.hints = nn.ModuleDict(
            {name: nn.Embedding(size + 1, _WORD, padding_idx=0) for name, size in sizes.items()}
        )
        for weight in self.hints.parameters():
            weight.data *= 0.3
        self.dropout = nn.Dropout(0.15)
        self.project = nn.Linear(width, _WORD)
        self.sides = nn.Linear(_WORD, 4 * _SIDE + 2 * _PAIR)
        self.pair_hints = nn.Linear(_PAIR_HINTS, _PAIR, bias=False)
        nn.init.normal_(self.pair_hints.weight, std=0.3)
        self.links = nn.Linear(_PAIR, 2)
        nn.init.constant_(self.links.bias, -5)
        self.direct = nn.Linear(_PAIR_HINTS, 2, bias=False)
        self.categories = nn.Linear(_WORD, 2 * categories)
        self.roles = nn.Linear(_WORD, 2)
        nn.init.constant_(self.roles.bias, -3)

    def _visible_hints(self, batch: Batch) -> Batch:
        """Every hint, with 0 where the batch lacks it.

        Training hides a sentence's syntax or lexicon now and then, so that neither is relied on.
        """
        first = batch["first"]
        rows, size = first.shape
        shown = first.new_ones(len(_HINT_GROUPS), rows, dtype=torch.bool)
        if self.training and self.config.hint_dropout:
            shown = torch.rand(shown.shape, device=first.device) >= self.config.hint_dropout
        hints = {}
        for (of_words, of_pairs), kept in zip(_HINT_GROUPS, shown, strict=True):
            for name in of_words:
                hints[name] = batch.get(name, torch.zeros_like(first)).where(kept[:, None], 0)
            pairs = (
                batch[of_pairs].long() if of_pairs in batch else first.new_zeros(rows, size, size)
            )
            hints[of_pairs] = pairs.where(kept[:, None, None], 0)
        return hints

    def _scores(self, hidden: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The words' vectors, and the links' logits as [batch, from, to, kind]."""
        hints = self._visible_hints(batch)
        words = self.project(self.dropout(word_vectors(hidden, batch["first"])))
        for name, table in self.hints.items():
            words = words + table(hints[name])
        words = self.dropout(functional.gelu(words))
        rows, size, _ = words.shape
        left, right, start, end = self.sides(words).split([2 * _SIDE, 2 * _SIDE, _PAIR, _PAIR], -1)
        left, right = (side.reshape(rows, size, 2, _SIDE) for side in (left, right))
        bilinear = torch.einsum("bikd,bjkd->bijk", left, right) / _SIDE**0.5
        places = torch.arange(size, device=words.device)
        apart = (places - places[:, None]).clamp(min=0)
        distance = torch.where(apart < 10, apart, (7 + apart // 3).clamp(max=_DISTANCES - 1))
        chosen = [distance.expand(rows, -1, -1), hints["path"] + _DISTANCES]
        chosen.append(hints["pair_rate"] + (_DISTANCES + PATHS))
        flags = start.new_zeros(rows, size, size, _PAIR_HINTS).scatter_(
            3, torch.stack(chosen, 3), 1
        )
        pairs = functional.gelu(start[:, :, None] + end[:, None] + self.pair_hints(flags))
        return words, bilinear.float() + self.links(pairs).float() + 4 * self.direct(flags).float()

    def forward(self, hidden: Tensor, batch: Batch) -> Batch:
        words, scores = self._scores(hidden, batch)
        return {"links": scores.sigmoid(), "categories": self.categories(words).float()}

    def loss(self, hidden: Tensor, batch: Batch) -> Tensor:
        words, scores = self._scores(hidden, batch)
        mask, gold = batch["first"] > 0, batch["links"].float()
        pairs = (mask[:, :, None] & mask[:, None]).triu()
        binary = functional.binary_cross_entropy_with_logits
        loss = binary(scores, gold, pairs[..., None].float(), reduction="sum")
        roles = torch.stack([gold[..., links.SPAN].amax(2), gold[..., links.NEXT].amax(1)], -1)
        loss = loss + binary(
            self.roles(words).float(), roles, mask[..., None].float(), reduction="sum"
        )
        # A category is read from an MWE's first and last words. Padding has category 0.
        as_first, as_last = self.categories(words).float().chunk(2, -1)
        first, last, category = batch["mwes"].unbind(-1)
        logits = word_vectors(as_first, first) + word_vectors(as_last, last)
        wrong = functional.cross_entropy(
            logits.transpose(1, 2), category - 1, ignore_index=-1, reduction="sum"
        )
        return loss + 0.5 * wrong


class Linker(Neural[LinkerConfig, Sentence]):
    """Finds MWEs with gaps and overlaps, each with a category and a confidence."""

    hints: Hints

    def study(self, train: Sequence[Sentence]) -> dict[str, Any]:
        used: dict[str, set[str]] = defaultdict(set)
        for sentence in train:
            used[sentence.language].update(mwe.category or "" for mwe in sentence.mwes)
        # What is switched off learns from no sentences, so the model holds none of their words.
        return {
            **study_syntax(train if self.config.syntax else []),
            **study_lexicon(train if self.config.lexicon else []),
            "overlaps": any(links.overlap(sentence.mwes) for sentence in train),
            "categories": sorted(set().union(*used.values())) or [""],
            "languages": {language: sorted(names) for language, names in used.items()},
        }

    def make_head(self) -> Head:
        self.hints = Hints(self.learnt)
        return LinkHead(self.encoder.width, self.hints, len(self.learnt["categories"]), self.config)

    def settled(self, size: int) -> LinkerConfig:
        config = self.config
        return replace(
            config,
            epochs=config.epochs or min(max(round(20_000 / size), 10), 30),
            batch_size=config.batch_size or (8 if size < 2000 else 32),
            rate=config.rate or (2e-5 if self.encoder.is_large else 6e-5 if size < 2000 else 5e-5),
            layer_decay=config.layer_decay
            or (0.8 if size < 2000 and not self.encoder.is_large else 1),
        )

    def training_items(self, train: Sequence[Sentence]) -> list[Item]:
        categories = {name: at for at, name in enumerate(self.learnt["categories"], 1)}
        sizes = Counter(sentence.language for sentence in train)
        repeats = {
            language: min(round((max(sizes.values()) / size) ** self.config.balance), _MOST_REPEATS)
            for language, size in sizes.items()
        }
        items: list[Item] = []
        cut = windows(train, self.encoder, self.config.max_pieces)
        for window, item in zip(cut, self._inputs(cut, training=True), strict=True):
            sentence = window.sentence
            mwes = [
                (int(mwe.words[0]) - 1, int(mwe.words[-1]) - 1, categories[mwe.category or ""])
                for mwe in sentence.mwes
            ]
            targets = {
                "links": links.encode(len(sentence), sentence.mwes),
                "mwes": np.array(mwes or [(0, 0, 0)]),
            }
            items += [{**item, **targets}] * repeats[sentence.language]
        return items

    def predict(self, examples: Sequence[Sentence]) -> list[list[MWE]]:
        cut = windows(examples, self.encoder, self.config.max_pieces)
        items = self._inputs(cut, training=False)
        names = self.learnt["categories"]
        allowed = {
            language: [names.index(name) for name in used]
            for language, used in self.learnt["languages"].items()
        }
        found: list[list[MWE]] = [[] for _ in examples]
        for at, output in self.network.outputs(items):
            window = cut[at]
            size = len(window.sentence)
            options = allowed.get(window.sentence.language) or list(range(len(names)))
            for words, confidence in links.decode(
                output["links"][:size, :size], self.config.threshold
            ):
                if window.start + (words[0] + words[-1]) // 2 in window.core:
                    logits = output["categories"][words[0], : len(names)]
                    logits = logits + output["categories"][words[-1], len(names) :]
                    category = names[options[logits[options].argmax()]] or None
                    numbers = tuple(window.start + word + 1 for word in words)
                    found[window.index].append(MWE(numbers, category, confidence))
        if not self.learnt.get("overlaps", True):
            found = list(map(links.without_overlaps, found))
        return [sorted(mwes, key=lambda mwe: mwe.words) for mwes in found]

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.network.skips_padding = self.network.is_plain and self.device.place.type == "cpu"
        # Mixed precision would otherwise cast these weights again for every batch.
        for layer in self.encoder.model.modules():
            if isinstance(layer, nn.Linear):
                layer.to(self.device.dtype)

    def _inputs(self, cut: Sequence[Window], training: bool) -> list[Item]:
        """Each window's pieces, with the hints that are switched on."""
        sentences = [window.sentence for window in cut]
        parts = [[window.item for window in cut]]
        if self.config.syntax:
            parts.append(self.hints.syntax(sentences))
        if self.config.lexicon:
            parts.append(self.hints.lexicon(sentences, training))
        return [reduce(or_, row) for row in zip(*parts, strict=True)]
