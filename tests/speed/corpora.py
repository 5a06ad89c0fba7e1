"""Concordances and agreement, against scripts on conllu and scikit-learn that give less."""

import sys

from tests.speed import timing
from tests.speed.scoring import repeated
from tests.speed.timing import GA, MWEBENCH, OUTPUTS, report

KAPPA = """
import sys, conllu
from sklearn.metrics import cohen_kappa_score
sides = []
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as stream:
        sides.append([word["parseme:mwe"] != "*" for sentence in conllu.parse_incr(stream)
                      for word in sentence if isinstance(word["id"], int)])
print(cohen_kappa_score(*sides))
"""


def main(folder):
    timing.heading("Corpora", "conllu")
    output = OUTPUTS / "MTLB-STRUCT.open" / "GA" / "test.system.cupt"
    for times, runs in ((1, 5), (10, 1)):
        a = repeated(GA / "test.cupt", times, folder / "a.cupt")
        b = repeated(output, times, folder / "b.cupt")
        parsing = timing.conllu_baseline([a], runs)
        kappa = timing.command([sys.executable, "-c", KAPPA, a, b], runs)[0]
        for title, arguments, baseline in (
            ("data stats", ["data", "stats", a], parsing),
            ("concordance", ["concordance", a], parsing),
            ("concordance as HTML", ["concordance", a, "--format", "html"], parsing),
            ("agree", ["agree", a, b], kappa),
            ("agree --merge", ["agree", a, b, "--merge", folder / "m.cupt", "--replace"], kappa),
        ):
            seconds, peak = timing.command([*MWEBENCH, *arguments], runs)
            report(f"{title}, GA x {times}", seconds, baseline, f"{peak:.0f} MB")
