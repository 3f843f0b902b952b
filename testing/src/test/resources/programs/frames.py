"""Reads flights into pandas, and saves a frame as a table in each of the ways that it has."""

import pandas
import sqlalchemy

engine = sqlalchemy.create_engine("postgresql+psycopg2://")

flights = pandas.read_sql(
    "SELECT * FROM air.flights WHERE origin = %(origin)s ORDER BY departed, id",
    engine,
    params={"origin": "SFO"},
)
print(len(flights), flights.delay.sum(), flights.departed.min())
print(len(pandas.read_sql_table("airports", engine, schema="air")), "airports")

flights["late"] = flights.delay > 15
flights["hours"] = (flights.delay / 60).where(flights.late)
flights.to_sql("sfo", engine)
saved = pandas.read_sql("sfo", engine, index_col="index").sort_index().rename_axis(None)
pandas.testing.assert_frame_equal(saved, flights, check_index_type=False)

flights.head(3).to_sql("sfo", engine, if_exists="replace", index=False)
flights.tail(2).to_sql("sfo", engine, if_exists="append", index=False, method="multi")
print(pandas.read_sql("SELECT id FROM sfo ORDER BY id", engine).id.tolist())
with engine.begin() as connection:
    connection.exec_driver_sql("DROP TABLE sfo")
