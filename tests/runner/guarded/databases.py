"""Changes SQLite databases in every ordinary way, and prints what it then finds."""

import sqlite3
from pathlib import Path
from sqlite3.dbapi2 import Connection


class Scores(Connection):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.row_factory = lambda cursor, row: row[0]


def rows(name, **options):
    database = sqlite3.connect(name, **options)
    print(database.execute("select n from t").fetchall(), isinstance(database, Connection))
    database.close()


rows("levels.db"), rows("file:levels.db?mode=ro", uri=True)
for database in (
    sqlite3.Connection("scores.db"),
    Scores(Path("scores.db")),
    sqlite3.connect(database="scores.db", factory=Scores),
    sqlite3.connect(Path("scores.db").resolve().as_uri() + "?mode=rw", uri=True),
):
    database.execute("insert into t values (2)"), database.commit(), database.close()
rows("scores.db", factory=Scores)

database = sqlite3.connect("scores.db", isolation_level=None)
database.execute("pragma journal_mode = wal")
database.execute("attach database ? as a", ("by mark.db",))
database.cursor().execute("/* as */ ATTACH 'as it''s.db' AS b;")
database.executescript("insert into t values ('; attach ''x'' as y'); attach 'old.db' as c;")
database.executescript("create table a.t (n); create table b.t (n); insert into c.t values (3)")
database.execute("vacuum into 'vacuumed.db'"), database.execute("vacuum")
copy = sqlite3.connect("backup.db")
database.backup(copy), copy.close()
for name in ("scores.db", "by mark.db", "as it's.db", "old.db", "vacuumed.db", "backup.db"):
    rows(name)
database.close()

for name in (":memory:", "", "file:shared?mode=memory&cache=shared"):
    sqlite3.connect(name, uri=True).execute("create table t (n)")
for name in ("no/folder.db", "file:missing.db?mode=rw"):
    try:
        sqlite3.connect(name, uri=True)
    except sqlite3.OperationalError as error:
        print(error)
print(sorted(path.name for path in Path().glob("*.db")))
