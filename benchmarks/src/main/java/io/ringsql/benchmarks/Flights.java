package io.ringsql.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** The flights table, from a file or from seeded data of the same shape. */
final class Flights {
  private static final int ROWS = 1_000_000;
  private static final int AIRPORTS = 223;
  private static final Instant FIRST_DEPARTURE = Instant.parse("2001-01-01T00:00:00Z");

  private Flights() {}

  static Path generate(Path file) throws IOException {
    Random random = new Random(1);
    try (Writer csv = Files.newBufferedWriter(file)) {
      csv.write("origin,departed,id,destination,delay,distance\n");
      for (int id = 1; id <= ROWS; id++) {
        Instant departed = FIRST_DEPARTURE.plusSeconds(id / 12 * 60L);
        List<Object> row =
            List.of(
                airport(random),
                departed,
                id,
                airport(random),
                random.nextInt(80) - 20,
                100 + random.nextInt(2400));
        csv.write(row.stream().map(Object::toString).collect(joining(",", "", "\n")));
      }
    }
    return file;
  }

  static void load(RingProcess ring, Connection connection, Path file)
      throws SQLException, IOException, InterruptedException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE flights (origin TEXT, departed TIMESTAMP, id INT, destination TEXT,"
              + " delay INT, distance INT, PRIMARY KEY ((origin), departed, id))");
    }
    if (RingProcess.command("import", ring.url(), "flights", file.toString()).waitFor() != 0) {
      throw new IOException("Could not import " + file);
    }
  }

  /** A few hubs have most of the flights, as in real data. */
  private static String airport(Random random) {
    return "A" + (int) (AIRPORTS * Math.pow(random.nextDouble(), 2));
  }
}
