"""The settings of the bundled systems. None means that the data or the encoder decides."""

from dataclasses import dataclass
from typing import Literal

from mwebench_baselines.settings import OFF, setting

MBERT = "google-bert/bert-base-multilingual-cased"
ENGLISH_BERT = "google-bert/bert-base-cased"
ROBERTA_BASE = "FacebookAI/roberta-base"
XLMR_BASE = "FacebookAI/xlm-roberta-base"
DISTILUSE = "sentence-transformers/distiluse-base-multilingual-cased-v1"
MPNET = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"

_ENCODER = "A Hugging Face encoder, as NAME or NAME@REVISION, or a folder that holds one."
_EPOCHS = "Passes over the training data."
_BATCH = "Sentences in each step."
_RATE = "The encoder's peak learning rate."
_HEAD_RATE = "The head's peak learning rate; auto is the encoder's."
_DECAY = "A layer's rate over the next one's."
_PRECISION = "auto is the device's fastest."
_PIECES = "The most pieces in one input."


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True)
class LexiconConfig:
    threshold: float = setting(0.3, "Least estimated precision of a kept candidate.", 0, 1)
    max_gap: int = setting(12, "Most words between two words of an MWE.", 0, 100)


@dataclass(frozen=True)
class Training:
    """The settings of every system that fine-tunes an encoder."""

    encoder: str = setting(MBERT, _ENCODER)
    epochs: int | None = setting(10, _EPOCHS, 1)
    batch_size: int | None = setting(32, _BATCH, 1)
    rate: float | None = setting(3e-5, _RATE, 0, 1)
    head_rate: float | None = setting(None, _HEAD_RATE, 0, 1)
    layer_decay: float | None = setting(1.0, _DECAY, 0.1, 1)
    warmup: float = setting(0.1, "Share of the steps over which the rate rises.", 0, 1)
    weight_decay: float = setting(0.01, "AdamW's weight decay.", 0, 1)
    max_pieces: int = setting(256, f"{_PIECES} Longer sentences are read in windows.", 16)
    freeze_embeddings: bool = setting(True, "Leave the encoder's word embeddings as they are.")
    frozen_layers: int = setting(
        0, "Leave the embeddings and this many low layers as they are.", since=(0, 3)
    )
    rank: int = setting(
        0,
        "Train only a low-rank update of this rank, at about ten times the rate; 0: all.",
        0,
        256,
        since=(0, 3),
    )
    group_by_length: bool = setting(True, "Batch sentences of like length.")
    precision: Literal["auto", "float32"] = setting("auto", _PRECISION)


@dataclass(frozen=True)
class MtlbConfig(Training):
    batch_size: int | None = setting(None, f"{_BATCH} auto: 10, or 1 under 600 sentences.", 1)
    tree: bool = setting(True, "Also learn the dependency tree.")
    tree_divisor: float = setting(300.0, "F: the tree loss is divided by this.", 1)
    dropout: float = setting(0.2, "On the word vectors.", 0, 0.9)


@dataclass(frozen=True)
class LinkerConfig(Training):
    encoder: str = setting(XLMR_BASE, _ENCODER)
    epochs: int | None = setting(None, f"{_EPOCHS} auto: 10, rising to 30 for small data.", 1)
    batch_size: int | None = setting(None, f"{_BATCH} auto: 32, or 8 under 2,000 sentences.", 1)
    rate: float | None = setting(
        None, f"{_RATE} auto: 5e-5, 6e-5 for small data, 2e-5 if large.", 0, 1
    )
    layer_decay: float | None = setting(None, f"{_DECAY} auto: 1, or 0.8 for small data.", 0.1, 1)
    head_rate: float | None = setting(5e-4, _HEAD_RATE, 0, 1)
    syntax: bool = setting(True, "Read parts of speech and the tree, where a file has them.")
    lexicon: bool = setting(True, "Read how often lemmas form MWEs in training.")
    hint_dropout: float = setting(0.25, "How often training hides each of those two.", 0, 1)
    balance: float = setting(0.6, "Repeat a language (largest/its size)^balance times.", 0, 1)
    threshold: float = setting(0.4, "Least confidence of a predicted MWE.", 0.01, 1)


@dataclass(frozen=True)
class BertConfig(Training):
    epochs: int | None = setting(9, _EPOCHS, 1)
    rate: float | None = setting(2e-5, _RATE, 0, 1)
    warmup: float = setting(0.0, "Share of the steps over which the rate rises.", 0, 1)
    weight_decay: float = setting(0.0, "AdamW's weight decay.", 0, 1)
    max_pieces: int = setting(128, _PIECES, 16)
    context: bool = setting(True, "Read the previous and next sentences too.")
    mwe: bool = setting(False, "Give the expression as a second segment.")
    downsample: int = setting(0, "Train on this many random rows; 0 for all.")


@dataclass(frozen=True)
class SpanConfig:
    encoder: str = setting(XLMR_BASE, _ENCODER)
    embedder: str = setting(MPNET, "A paraphrase model, to measure cohesion; or off.", model=True)
    penalty: float = setting(1.0, "The L2 penalty on the mean loss.", 1e-4, 1e4)
    cohesion: float = setting(
        5.0, "The scale of a cosine against one number of the vector.", 0, 100
    )
    memory: float = setting(30.0, "Prior variance of a known MWE's own log-odds.", 0, 1e4)
    precision: Literal["auto", "float32"] = setting("auto", _PRECISION)


@dataclass(frozen=True)
class SpanTunedConfig(Training):
    encoder: str = setting(XLMR_BASE, _ENCODER)
    epochs: int | None = setting(4, _EPOCHS, 1)
    rate: float | None = setting(None, f"{_RATE} auto: 2e-5, or 1e-5 for a large one.", 0, 1)
    max_pieces: int = setting(128, _PIECES, 16)
    marks: bool = setting(True, "Put marks around the expression.")
    contrast: bool = setting(True, "Compare the expression in and out of its sentence.")
    balance: float = setting(0.7, "Weigh a row by (rows of its MWE and label)^-balance.", 0, 1)
    hide: float = setting(0.15, "How often training masks a piece outside the MWE.", 0, 0.9)


@dataclass(frozen=True)
class SbertConfig:
    embedder: str = setting(DISTILUSE, "A sentence-transformers model.", model=True)


@dataclass(frozen=True)
class HassubConfig:
    masker: str = setting(XLMR_BASE, "Fills masks; or off.", model=True)


@dataclass(frozen=True)
class SentimentConfig:
    sentiment: str = setting(
        "cardiffnlp/twitter-xlm-roberta-base-sentiment", "Rates sentiment; or off.", model=True
    )


@dataclass(frozen=True)
class TransConfig:
    from_english: str = setting("Helsinki-NLP/opus-mt-en-roa", "Translates; or off.", model=True)
    to_english: str = setting("Helsinki-NLP/opus-mt-roa-en", "Translates; or off.", model=True)

    @property
    def unused_models(self) -> list[str]:
        """Back-translation needs both directions, so either switches it off."""
        unused = list(getattr(self, "irrelevant_models", ()))
        if OFF in {self.from_english, self.to_english}:
            unused += ["from_english", "to_english"]
        return unused

    @property
    def is_possible(self) -> bool:
        """False if this rests on back-translation, and that is switched off."""
        needed = type(self) is TransConfig or getattr(self, "trans_override", False)
        return not (needed and OFF in {self.from_english, self.to_english})


@dataclass(frozen=True)
class FeaturesConfig(TransConfig, SentimentConfig, HassubConfig, SbertConfig):
    without: str = setting("Top score 1,FS,MWEdiff", "Features to leave out, with commas.")


@dataclass(frozen=True)
class HelsinkiConfig(FeaturesConfig):
    model: Literal["ml1", "ml2", "bert", "sbert"] = setting("ml1", "The main classifier.")
    combine: Literal["confidence", "vote", "alone"] = setting(
        "confidence", "With the feature model, with it and sbert, or with neither."
    )
    overrides: Literal["agree", "always", "never"] = setting(
        "agree", "When Quotes, Caps and Hassub decide; agree is where the models do not."
    )
    trans_override: bool = setting(False, "A failed back-translation means idiomatic.")
    encoder: str = setting(MBERT, "The multilingual encoder.", model=True)
    english_encoder: str = setting(ENGLISH_BERT, "For ml1 and ml2.", model=True)
    pairs: bool = setting(
        False, "`encoder` reads the sentence and MWE, not three sentences.", since=(0, 3)
    )
    epochs: int = setting(9, _EPOCHS, 1)
    rate: float = setting(2e-5, _RATE, 0, 1)

    @property
    def irrelevant_models(self) -> list[str]:
        """Those that this variant would not use, whatever they were set to."""
        needs = {
            "encoder": self.model != "sbert",
            "english_encoder": self.model in {"ml1", "ml2"},
            "embedder": self.model == "sbert" or self.combine != "alone",
        }
        features = ("masker", "sentiment", "from_english", "to_english")
        needs |= dict.fromkeys(features, self.combine != "alone")
        return [name for name, needed in needs.items() if not needed]
