-- The tables for airports.csv and flights-day.csv.
CREATE KEYSPACE air WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};

-- One partition for each airport, holding its departures in order of time.
CREATE TABLE air.flights (
  origin TEXT,
  departed TIMESTAMP,
  id INT,
  destination TEXT,
  delay INT,     -- minutes
  distance INT,  -- miles
  PRIMARY KEY ((origin), departed, id));

CREATE TABLE air.airports (
  iata TEXT PRIMARY KEY,
  name TEXT,
  city TEXT,
  state TEXT,
  country TEXT,
  latitude DOUBLE,
  longitude DOUBLE);
