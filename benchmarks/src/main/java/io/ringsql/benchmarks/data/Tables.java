package io.ringsql.benchmarks.data;

import java.util.List;

/** The schema, in words that are both CQL and RingSQL's SQL. */
public final class Tables {
  /** Loaded once, and then only read. */
  public static final String READS = "bench.reads_kv";

  /** Starts empty, and is written. */
  public static final String WRITES = "bench.writes_kv";

  public static final String FLIGHTS = "bench.flights";
  public static final String AIRPORTS = "bench.airports";

  public static final String INSERT_AIRPORT =
      "INSERT INTO %s (iata, name, city, state, country, latitude, longitude) VALUES (?, ?, ?, ?, ?, ?, ?)"
          .formatted(AIRPORTS);

  private Tables() {}

  public static String createKeyspace(int copies) {
    return "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %s}"
        .formatted(copies);
  }

  public static List<String> createAll() {
    return List.of(
        "CREATE TABLE " + READS + " (k INT PRIMARY KEY, v TEXT)",
        "CREATE TABLE " + WRITES + " (k INT PRIMARY KEY, v TEXT)",
        createFlights(FLIGHTS),
        "CREATE TABLE "
            + AIRPORTS
            + " (iata TEXT PRIMARY KEY, name TEXT, city TEXT, state TEXT, country TEXT,"
            + " latitude DOUBLE, longitude DOUBLE)");
  }

  public static String createFlights(String table) {
    return "CREATE TABLE "
        + table
        + " (origin TEXT, departed TIMESTAMP, id INT, destination TEXT, delay INT, distance INT,"
        + " PRIMARY KEY ((origin), departed, id))";
  }

  /** Lacks the key, which is a parameter or a literal. */
  public static String selectValue(String table) {
    return "SELECT v FROM " + table + " WHERE k = ";
  }

  public static String insertValue(String table) {
    return "INSERT INTO " + table + " (k, v) VALUES (?, ?)";
  }
}
