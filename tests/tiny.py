"""Tiny pretrained-style models and toy corpora, built on the spot."""

import random
import string

import torch
import transformers

from mwebench import Sentence

SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
FILLER = "the old dog cat saw near red house tree they big river".split()
WORDS = [*FILLER, *"take walk give up kick bucket hot potato cold feet really cooked".split()]
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 64,
    "max_position_embeddings": 64,
}


def tokenizer():
    characters = string.ascii_letters + string.digits + string.punctuation
    pieces = dict.fromkeys([*SPECIAL, *WORDS, *characters, *(f"##{c}" for c in characters)])
    vocabulary = {piece: at for at, piece in enumerate(pieces)}
    return transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)


def save_model(folder, kind=transformers.BertForMaskedLM, **options):
    torch.manual_seed(0)
    words = tokenizer()
    config = kind.config_class(vocab_size=len(words), pad_token_id=0, **SIZES | options)
    kind(config).save_pretrained(folder)
    words.save_pretrained(folder)
    return str(folder)


def sentence(forms, mwes=()):
    blank = ("_",) * len(forms)
    return Sentence("XX", tuple(forms), tuple(forms), blank, (-1,) * len(forms), blank, tuple(mwes))


def cupt(count, seed):
    """Sentences with "take ... walk", "give ... up" and "kick the bucket", and lone decoys."""
    rng = random.Random(seed)
    lines = ["# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"]
    for _ in range(count):

        def filler(low, high):
            return [(rng.choice(FILLER), "*") for _ in range(rng.randint(low, high))]

        middle = rng.choice(
            [
                [("take", "1:LVC.full"), *filler(0, 2), ("walk", "1")],
                [("give", "1:VPC.full"), *filler(0, 2), ("up", "1")],
                [("kick", "1:VID"), ("the", "1"), ("bucket", "1")],
                [],
            ]
        )
        words = filler(2, 5) + middle + filler(2, 4)
        lines += [
            f"{at}\t{word}\t{word}\tX\t_\t_\t{at - 1}\tdep\t_\t_\t{code}"
            for at, (word, code) in enumerate(words, 1)
        ]
        lines.append("")
    return "\n".join(lines) + "\n"


def sheet(count, seed):
    """Uses that are literal exactly when the sentence has "cooked"."""
    rng = random.Random(seed)
    lines = ["ID,Language,MWE,Previous,Target,Next,Label"]
    for at in range(count):
        label, mwe = rng.randrange(2), rng.choice(["hot potato", "cold feet"])
        before, after = (" ".join(rng.choices(FILLER, k=3)) for _ in range(2))
        target = f"{before} {['really', 'cooked'][label]} {mwe} {after}"
        lines.append(f"{at + 1},{rng.choice(['EN', 'PT'])},{mwe},{after},{target},{before},{label}")
    return "\n".join(lines) + "\n"
