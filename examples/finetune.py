"""Fine-tune a stock token classifier with three seeds, save them, and compare with the baselines.

python finetune.py --encoder FacebookAI/xlm-roberta-base --benchmark parseme-1.2 --lang GA
"""

import argparse
from itertools import pairwise

import transformers as hf
from datasets import Dataset

import mwebench

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base")
parser.add_argument("--benchmark", default="parseme-1.2")
parser.add_argument("--lang", default="GA")
parser.add_argument("--name", default="my-tagger")
parser.add_argument("--epochs", type=int, default=20)
parser.add_argument("--rate", type=float, default=5e-5)
parser.add_argument("--against", nargs="+", default=["lexicon", "linker"])
args = parser.parse_args()

train, dev, test = (
    mwebench.dataset(args.benchmark, args.lang, split, scheme="gappy")
    for split in ("train", "dev", "test")
)
about = {"encoder": args.encoder, "epochs": args.epochs, "rate": args.rate}
tokenizer = hf.AutoTokenizer.from_pretrained(args.encoder, add_prefix_space=True)


def encode(row):
    """Each word's first piece has its tag, and every other piece -100."""
    words = [word if tokenizer.tokenize(word) else tokenizer.unk_token for word in row["words"]]
    pieces = tokenizer(words, is_split_into_words=True, truncation=True)
    ids, tags = pieces.word_ids(), [train.labels.index(tag) for tag in row["tags"]]
    labels = [-100 if at in (None, last) else tags[at] for last, at in pairwise([None, *ids])]
    return {**pieces, "labels": labels}


inputs = {data: Dataset.from_dict(data.to_dict()).map(encode) for data in (train, dev, test)}
for seed in (1, 2, 3):
    hf.set_seed(seed)
    trainer = hf.Trainer(
        hf.AutoModelForTokenClassification.from_pretrained(args.encoder, num_labels=len(train.labels)),
        hf.TrainingArguments(seed=seed, num_train_epochs=args.epochs,
                             learning_rate=args.rate, eval_strategy="epoch", save_strategy="no"),
        data_collator=hf.DataCollatorForTokenClassification(tokenizer),
        train_dataset=inputs[train],
        eval_dataset=inputs[dev],
        compute_metrics=mwebench.compute_metrics(dev, test),
    )  # fmt: skip
    trainer.train()
    output = trainer.predict(inputs[test])
    print(f"Seed {seed}: test F1 {output.metrics['test_f1']}")
    mwebench.save(test.decode(output), args.name, gold=test, system_seed=seed, about=about)

print(mwebench.compare(args.name, *args.against, gold=test))
