"""Reads and writes through psycopg2, which finds the server in the PG* variables."""

import datetime
import decimal
import io

import psycopg2

connection = psycopg2.connect("")
cursor = connection.cursor()
evening = datetime.datetime(2001, 1, 8, 18, tzinfo=datetime.timezone.utc)

cursor.execute(
    "SELECT departed, destination, delay FROM air.flights"
    " WHERE origin = %s AND departed >= %s ORDER BY departed LIMIT 1",
    ("SFO", evening),
)
assert cursor.fetchall() == [(evening, "SEA", 20)]

cursor.execute("SELECT name FROM air.airports WHERE iata = ANY(%s) ORDER BY 1", (["ORD", "SFO"],))
print(cursor.fetchall())

values = (
    "it's \\ né", -(2**63), 1.5, decimal.Decimal("0.10"), True, None, [1, None, 3],
    evening.date(), evening, datetime.time(1, 2, 3), datetime.timedelta(days=1, seconds=2),
)
cursor.execute("SELECT %s, %s, %s::float8" + ", %s" * 8, values)
row = cursor.fetchone()
assert row == values, row

with connection.cursor("named") as named:
    named.itersize = 100
    named.execute("SELECT distance FROM air.flights WHERE origin = 'ORD'")
    print(sum(distance for (distance,) in named), "miles")

try:
    cursor.execute("SELECT COUNT(*) FROM air.flights")
except psycopg2.Error as error:
    print("scan", error.pgcode)
try:
    cursor.execute("SELECT 1")
except psycopg2.Error as error:
    print("then", error.pgcode)
connection.rollback()

cursor.execute("CREATE TABLE remarks (id INT PRIMARY KEY, body TEXT, photo BYTEA)")
cursor.execute("INSERT INTO remarks VALUES (1, 'kept', %s)", (b"\x00\xff",))
cursor.copy_from(io.StringIO("2\tcopied\t\\N\n"), "remarks")
connection.commit()
cursor.execute("UPDATE remarks SET body = 'lost' WHERE id IN (1, 2)")
print(cursor.rowcount, "updated")
connection.rollback()
cursor.execute("SELECT body, photo FROM remarks WHERE id IN (1, 2) ORDER BY id")
print([(body, photo and photo.hex()) for body, photo in cursor])
cursor.execute("DROP TABLE remarks")
connection.commit()
