package io.ringsql.benchmarks.data;

import static java.util.Comparator.comparingLong;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A file of flights, and questions about it whose answers come from the file and from no store. */
public final class Flights {
  private static final int ON_TIME_MINUTES = 15;
  private static final int SERVED_AIRPORTS = 223;
  private static final int FLIGHTS_PER_MINUTE = 12;

  /** Gives the busiest airport one flight in 18, as ORD has. */
  private static final double SKEW = 1.85;

  private final Path file;
  private final Map<String, Totals> byOrigin = new HashMap<>();

  private long onTime;

  private interface Source {
    void emit(Consumer<Flight> flights) throws IOException;
  }

  private Flights(Path file) {
    this.file = file.toAbsolutePath();
  }

  public static Flights read(Path file) throws IOException {
    Flights flights = new Flights(file);
    Flight.readAll(file, flights::count);
    if (flights.byOrigin.isEmpty()) {
      throw new IOException(file + " has no flights");
    }
    return flights;
  }

  /** Writes seeded flights, most of them between a few hubs. */
  public static Flights generate(Path file, int rows) throws IOException {
    Random random = new Random(1);
    List<String> airports = new ArrayList<>(Airport.all().stream().map(Airport::iata).toList());
    Collections.shuffle(airports, random);
    Collections.swap(airports, 0, airports.indexOf("ORD"));
    LocalDateTime first = LocalDateTime.of(2001, 1, 1, 0, 0);
    return write(
        file,
        flights -> {
          for (int id = 1; id <= rows; id++) {
            flights.accept(
                new Flight(
                    pick(airports, random),
                    first.plusMinutes(id / FLIGHTS_PER_MINUTE),
                    id,
                    pick(airports, random),
                    random.nextInt(-20, 60),
                    random.nextInt(100, 2500)));
          }
        });
  }

  /** Writes these flights several times, four years apart so that leap days stay apart too. */
  public Flights repeat(int times, Path target) throws IOException {
    return write(
        target,
        flights -> {
          for (int copy = 0; copy < times; copy++) {
            int years = 4 * copy;
            Flight.readAll(file, flight -> flights.accept(flight.yearsLater(years)));
          }
        });
  }

  public Path file() {
    return file;
  }

  public long rows() {
    return byOrigin.values().stream().mapToLong(Totals::flights).sum();
  }

  /** The origin with the most flights. */
  public String hub() {
    return busiest().getKey();
  }

  public Question groupHub() {
    return new Question(
        "SELECT destination, COUNT(*), SUM(delay) FROM %s WHERE origin = %s GROUP BY destination"
            .formatted(Tables.FLIGHTS, hubLiteral()),
        busiest().getValue().asAnswer());
  }

  /** To Trino, the hint is a comment. */
  public Question groupAll(String table) {
    Totals all = new Totals();
    byOrigin.values().forEach(all::addAll);
    return new Question(
        "SELECT /*+ FULL_SCAN */ destination, COUNT(*), SUM(delay) FROM %s GROUP BY destination"
            .formatted(table),
        all.asAnswer());
  }

  /** A dashboard's three figures for all flights. The last two are scaled to whole numbers. */
  public Question headline(String hint) {
    long delay = byOrigin.values().stream().mapToLong(Totals::delay).sum();
    return new Question(
        ("SELECT %s COUNT(*), 100 * ROUND(AVG(delay), 2),"
                + " 10 * ROUND(100.0 * COUNT(*) FILTER (WHERE delay <= %s) / COUNT(*), 1) FROM %s")
            .formatted(hint, ON_TIME_MINUTES, Tables.FLIGHTS),
        Map.of(
            Long.toString(rows()),
            List.of(Math.round(100.0 * delay / rows()), Math.round(1000.0 * onTime / rows()))));
  }

  public Question joinHub() throws IOException {
    Totals fromHub = busiest().getValue();
    Map<String, List<Long>> byState = new HashMap<>();
    for (Airport airport : Airport.all()) {
      long flights = fromHub.flightsTo(airport.iata());
      if (flights > 0) {
        byState.merge(airport.state(), List.of(flights), (a, b) -> List.of(a.get(0) + b.get(0)));
      }
    }
    return new Question(
        "SELECT a.state, COUNT(*) FROM %s f JOIN %s a ON a.iata = f.destination WHERE f.origin = %s GROUP BY a.state"
            .formatted(Tables.FLIGHTS, Tables.AIRPORTS, hubLiteral()),
        byState);
  }

  private static Flights write(Path file, Source source) throws IOException {
    Flights flights = new Flights(file);
    try (PrintWriter lines = new PrintWriter(Files.newBufferedWriter(file))) {
      lines.println(Flight.HEADER);
      source.emit(
          flight -> {
            flights.count(flight);
            lines.println(flight.toLine());
          });
      if (lines.checkError()) {
        throw new IOException("Cannot write " + file);
      }
    }
    return flights;
  }

  private static String pick(List<String> airports, Random random) {
    return airports.get((int) (SERVED_AIRPORTS * Math.pow(random.nextDouble(), SKEW)));
  }

  private void count(Flight flight) {
    onTime += flight.delay() <= ON_TIME_MINUTES ? 1 : 0;
    byOrigin
        .computeIfAbsent(flight.origin(), unused -> new Totals())
        .add(flight.destination(), 1, flight.delay());
  }

  private Map.Entry<String, Totals> busiest() {
    return Collections.max(byOrigin.entrySet(), comparingLong(entry -> entry.getValue().flights()));
  }

  private String hubLiteral() {
    return "'" + hub().replace("'", "''") + "'";
  }
}
