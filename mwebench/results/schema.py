"""The store's tables as they are now. A change needs a migration in `migrations/versions`."""

import sqlalchemy as sa

REVISION = "0003"

metadata = sa.MetaData()


def _entry_key() -> sa.Column[int]:
    return sa.Column("entry_id", sa.ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True)


entries = sa.Table(
    "entries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("benchmark", "split", "name", "task")),
    *(
        sa.Column(name, sa.JSON, nullable=False)
        for name in ("system", "hashes", "resampling", "notes")
    ),
    sa.Column("signature", sa.Text, nullable=False),
    sa.Column("saved_at", sa.Text, nullable=False),
    sa.Column("declared_metric", sa.Text, nullable=False, server_default=""),
    sa.Column("verified", sa.Boolean, nullable=False, server_default=sa.true()),
    sa.Column("declaration", sa.Text),
    sa.UniqueConstraint("benchmark", "split", "name", name="one_name_a_board"),
)

scores = sa.Table(
    "scores",
    metadata,
    _entry_key(),
    sa.Column("metric", sa.Text, primary_key=True),
    sa.Column("language", sa.Text, primary_key=True),
    *(sa.Column(name, sa.Float) for name in ("precision", "recall", "f1", "low", "high", "spread")),
    sa.Column("counts", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

runs = sa.Table(
    "runs",
    metadata,
    _entry_key(),
    sa.Column("language", sa.Text, primary_key=True),
    sa.Column("seed", sa.Integer, primary_key=True),
    *(sa.Column(name, sa.JSON, nullable=False) for name in ("details", "gold_files")),
    *(sa.Column(name, sa.LargeBinary, nullable=False) for name in ("predictions", "counts")),
)

gold_files = sa.Table(
    "gold_files",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.Column("name", sa.Text, nullable=False, server_default=""),
)

teams = sa.Table(
    "teams",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("token_sha256", sa.Text, nullable=False),
    sa.Column("revoked", sa.Boolean, nullable=False),
)

submissions = sa.Table(
    "submissions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("team", sa.ForeignKey("teams.name"), nullable=False),
    *(
        sa.Column(name, sa.Text, nullable=False)
        for name in ("phase", "track", "received_at", "file_name")
    ),
    sa.Column("content", sa.LargeBinary, nullable=False),
    *(
        sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        for name in ("by_organisers", "set_aside")
    ),
)
