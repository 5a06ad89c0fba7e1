"""Entries with their scores and runs, and users' own gold files."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def entry_key() -> sa.Column[int]:
        owner = sa.ForeignKey("entries.id", ondelete="CASCADE")
        return sa.Column("entry_id", sa.Integer, owner, primary_key=True)

    def required(kind: type[sa.types.TypeEngine], names: str) -> list[sa.Column[object]]:  # type: ignore[type-arg]
        return [sa.Column(name, kind, nullable=False) for name in names.split()]

    op.create_table(
        "entries",
        sa.Column("id", sa.Integer, primary_key=True),
        *required(sa.Text, "benchmark split name task"),
        *required(sa.JSON, "system hashes resampling notes"),
        *required(sa.Text, "signature saved_at"),
        sa.UniqueConstraint("benchmark", "split", "name", name="one_name_a_board"),
    )
    op.create_table(
        "scores",
        entry_key(),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("metric", "language")),
        *(sa.Column(name, sa.Float) for name in "precision recall f1 low high spread".split()),
        *required(sa.Text, "counts"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        entry_key(),
        sa.Column("language", sa.Text, primary_key=True),
        sa.Column("seed", sa.Integer, primary_key=True),
        *required(sa.JSON, "details gold_files"),
        *required(sa.LargeBinary, "predictions counts"),
    )
    key = sa.Column("sha256", sa.Text, primary_key=True)
    op.create_table("gold_files", key, *required(sa.LargeBinary, "content"))
