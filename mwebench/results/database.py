"""Transactions on the SQLite file, which is created or migrated on first use."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from mwebench.base import home
from mwebench.base.faults import refusal
from mwebench.results import schema

_WAIT_SECONDS = 120


@cache
def _engine(path: Path) -> sa.Engine:
    # SQLite's default journal is kept: write-ahead logging fails on network file systems.
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        poolclass=sa.NullPool,
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
    )

    @sa.event.listens_for(engine, "connect")
    def enforce_keys(connection: Any, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[sa.Connection]:
    """All of the block happens, or none. A writer has the file to itself from the start."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if _is_hosted(path):
        # It will hold hidden gold and scores. If it cannot be made, SQLite says why below.
        with suppress(OSError):
            path.resolve().touch(0o600, exist_ok=False)
    try:
        with _engine(path.absolute()).begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            if _revision(connection, path) != schema.REVISION:
                if not writing:
                    connection.exec_driver_sql("ROLLBACK")
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                _migrate(connection, path)
            yield connection
    except sa.exc.IntegrityError:
        raise
    except sa.exc.DatabaseError as error:
        cause = f"the store cannot be used ({error.orig})"
        raise refusal(cause, _remedy(path), str(path)) from error


def _is_hosted(path: Path) -> bool:
    """Every store but the ordinary one is a hosted task's."""
    return path != home.database()


def _remedy(path: Path) -> str:
    """MWEBENCH_DB does not move the store of a hosted task."""
    other = "restore a backup" if _is_hosted(path) else "name another with MWEBENCH_DB"
    return f"Check the file, or {other}."


def _revision(connection: sa.Connection, path: Path) -> str | None:
    tables = connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()
    if not tables:
        return None
    if "alembic_version" not in tables:
        cause = "this database is not a store of mwebench"
        raise refusal(cause, _remedy(path), str(path))
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(connection: sa.Connection, path: Path) -> None:
    from alembic import command, config, script

    settings = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    known = {
        step.revision for step in script.ScriptDirectory.from_config(settings).walk_revisions()
    }
    if (found := _revision(connection, path)) and found not in known:
        cause = f"the store was written by a newer version of mwebench (format {found})"
        raise refusal(cause, "Upgrade mwebench. The store has not been changed.", str(path))
    command.upgrade(settings, "head")
