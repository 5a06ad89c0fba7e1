"""Where an entry's gold comes from, its main metric, and whether its counts were made here.

Whether a hosted submission was entered, or set aside, by the organisers.

A tally that is stored as three figures has as many gold items found as predictions correct, so
the counts themselves need no change.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "entries", sa.Column("declared_metric", sa.Text, nullable=False, server_default="")
    )
    op.add_column(
        "entries", sa.Column("verified", sa.Boolean, nullable=False, server_default=sa.true())
    )
    op.add_column("entries", sa.Column("declaration", sa.Text))
    op.add_column("gold_files", sa.Column("name", sa.Text, nullable=False, server_default=""))
    for name in ("by_organisers", "set_aside"):
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("submissions", column)
