"""The core's remedies and notes name commands and options. A page names its controls instead."""

import re

from mwebench.base.faults import with_options_as
from mwebench_dashboard import server

_CONTROLS = {
    "benchmark": "Benchmark",
    "gold": "Gold file",
    "lang": "Language",
    "metric": "Metric",
    "replace": "Replace",
    "split": "Split",
    "system-seed": "Seed",
    "train": "Seen data",
}
_OWNER = "Whoever runs this server can"
_PHRASES = {
    r"Add --replace": "Tick --replace",
    r"MWEBENCH_OFFLINE forbids downloads": "downloads are off here",
    r"`mwebench data list` shows": "The Benchmarks page shows",
    r"Run `mwebench results rescore` first": f"{_OWNER} score it against the current gold",
    r" ?\(if its benchmark's data was revised, [^)]*\)": "",
    r"`mwebench results rescore` scores": f"{_OWNER.lower()} score",
    r"first delete it with `mwebench results remove`": "clear “Seed” to replace all of it",
    r"delete the entry with `mwebench results remove`": "delete the entry",
    r"(If you have the file, import it|Import your copy) with `mwebench data add[^`]*`": (
        f"{_OWNER} add the file"
    ),
}
_FETCH = r"(With a network, r|R)un `mwebench data fetch[^`]*`\."
# What is left of the commands has no counterpart on a page.
_SENTENCE_WITH_COMMAND = r"(^|(?<=\.) )[^.`\n]*`mwebench [^`]*`[^.\n]*\."


def in_page_terms(text: str) -> str:
    for pattern, phrase in _PHRASES.items():
        text = re.sub(pattern, phrase, text)
    fetch = "“Download” on the Benchmarks page fetches it." if server.may_download() else ""
    text = re.sub(f" ?{_FETCH}", fetch and f" {fetch}", text)
    if "`mwebench " in text:
        text = re.sub(_SENTENCE_WITH_COMMAND, "", text, flags=re.MULTILINE)
    return with_options_as(text, _control).strip()


def _control(option: str) -> str:
    return f"“{_CONTROLS[option]}”" if option in _CONTROLS else f"--{option}"
