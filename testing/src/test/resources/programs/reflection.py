"""Reflects the flights with SQLAlchemy 1.4 or 2, and queries what it found."""

import warnings

import sqlalchemy

# SQLAlchemy only warns of a type or a constraint that it cannot read.
warnings.simplefilter("error", sqlalchemy.exc.SAWarning)

engine = sqlalchemy.create_engine("postgresql+psycopg2://")
inspector = sqlalchemy.inspect(engine)
print("air" in inspector.get_schema_names(), sorted(inspector.get_table_names("air")))
print(inspector.get_view_names("air"))

metadata = sqlalchemy.MetaData()
metadata.reflect(engine, schema="air", views=True)
flights = metadata.tables["air.flights"]
airports = metadata.tables["air.airports"]
for column in flights.columns:
    print(column.name, column.type.compile(engine.dialect), column.nullable)
print("key", flights.primary_key.columns.keys())
print("indexes", [(index.name, index.columns.keys()) for index in flights.indexes])
print("view", metadata.tables["air.late"].columns.keys())

count = sqlalchemy.func.count().label("flights")
busiest = (
    sqlalchemy.select(airports.c.city, count)
    .join_from(flights, airports, airports.c.iata == flights.c.destination)
    .where(flights.c.origin == "SFO")
    .group_by(airports.c.city)
    .order_by(count.desc())
    .limit(2)
)
with engine.connect() as connection:
    print(connection.execute(busiest).all())
