"""A hosted task whose one phase can be moved in time."""

from datetime import UTC, datetime, timedelta

from tests.helpers import write

HOST = """
[host]
tracks = ["closed", "open"]
per_day = {per_day}
in_all = {in_all}
counts = "{counts}"
max_upload_mib = 3
[[host.phases]]
name = "evaluation"
split = "test"
opens = {opens}
closes = {closes}
hide_scores = {hidden}
"""


def set_rules(task, days=0, per_day=5, in_all=20, counts="last", hidden="true"):
    """The phase is open for a day either side of `days` from now."""
    opens, closes = ((datetime.now(UTC) + timedelta(days + side)).isoformat() for side in (-1, 1))
    rules = HOST.format(
        per_day=per_day, in_all=in_all, counts=counts, hidden=hidden, opens=opens, closes=closes
    )
    return write(task, task.read_text().partition("\n[host]")[0] + rules)
