"""A small study whose genes, cohorts and terms have names that could pass for markup."""

import numpy as np
import pandas as pd

ODD_GENES = ["<script>", "a&b", "</script><img src=x>", "=1+1", "x,'y\"(z):;"]
COHORT = "<b>first</b>"
TERM = "<i>term</i> & co"

STUDY = f"""
[mine]
tumor = "tumor.tsv"
stroma = "stroma.tsv"
variance-filter = 0

[survive]
sets = ["known.gmt"]
expression = "cohort.tsv"
clinical = "clinical.tsv"
time = "months"
event = "died"
restarts = 10
random-sets = 30
bootstrap = 4
train = "{COHORT}"

[[survive.cohort]]
name = "{COHORT}"
subset = "site=0"

[[survive.cohort]]
name = "second"
subset = "site=1"

[merge]
density = 0.5

[enrich]
library = ["terms.gmt"]

[connect]
interactions = "edges.tsv"
best-in = "{COHORT}"
top = 2

[netsam]
expression = "cohort.tsv"
clinical = "clinical.tsv"
case = "risk=1"
top-genes = 30
permutations = 100
steps = 30
"""


def write_study(folder, frames, hazard_ratio=6):
    """The rows of the first factor have the odd names, and predict outcome."""
    names = {f"G{5 * i:03}": gene for i, gene in enumerate(ODD_GENES)}
    tumor, stroma = (frame.rename(index=names) for frame in frames)
    tumor.to_csv(folder / "tumor.tsv", sep="\t")
    stroma.to_csv(folder / "stroma.tsv", sep="\t")
    genes = list(tumor.index)
    modules = [genes[first:60:5] for first in range(5)]

    random = np.random.default_rng(2)
    patients = pd.Index([f"C{i:03}" for i in range(160)], name="id")
    risk = random.integers(0, 2, 160)
    cohort = pd.DataFrame(8 + random.normal(size=(len(genes), 160)), tumor.index, patients)
    cohort.loc[modules[0]] += 2 * risk
    cohort.round(3).to_csv(folder / "cohort.tsv", sep="\t")
    clinical = {
        "months": np.ceil(random.exponential(60 / hazard_ratio**risk)),
        "died": (random.random(160) < 0.7).astype(int),
        "site": np.arange(160) % 2,
        "risk": risk,
    }
    pd.DataFrame(clinical, patients).to_csv(folder / "clinical.tsv", sep="\t")

    terms = [(TERM, modules[0]), ("second", modules[1]), ("rest", genes[40:])]
    lines = [f"GO:{i}\t{name}\t" + "\t".join(members) for i, (name, members) in enumerate(terms)]
    (folder / "terms.gmt").write_text("\n".join(lines) + "\n")
    (folder / "known.gmt").write_text("known\t\t" + "\t".join(genes[70:85]) + "\n")
    edges = [("<hub>", gene) for gene in modules[0][:6]]
    edges += [("everywhere", gene) for gene in genes] + [tuple(modules[0][:2])]
    pd.DataFrame(edges, columns=["from", "to"]).to_csv(folder / "edges.tsv", sep="\t", index=False)
    (folder / "study.toml").write_text(STUDY)
    return folder / "study.toml"


def rewrite(study, old, new):
    text = study.read_text()
    assert old in text
    study.write_text(text.replace(old, new, 1))
    return study
