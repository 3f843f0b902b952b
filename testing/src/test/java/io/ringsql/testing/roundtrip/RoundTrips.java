package io.ringsql.testing.roundtrip;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.DynamicNode;

/**
 * The property that whatever a write accepts also finds its row. Each scalar type is tried, and
 * each kind of collection with one of them. {@code -DeveryNesting=true} tries each kind with all,
 * and {@code -Dseed} other values.
 */
public final class RoundTrips {
  /** How many accepted writes are tried for each type. {@code -DroundTrips=1000} tries all. */
  private static final int WRITES = Integer.getInteger("roundTrips", 1);

  private static final boolean EVERY_NESTING = Boolean.getBoolean("everyNesting");
  private static final List<String> SCALARS =
      List.of(
          "TEXT",
          "ASCII",
          "TINYINT",
          "SMALLINT",
          "INT",
          "BIGINT",
          "VARINT",
          "DECIMAL",
          "FLOAT",
          "DOUBLE",
          "BOOLEAN",
          "BLOB",
          "INET",
          "DATE",
          "TIME",
          "TIMESTAMP",
          "UUID",
          "TIMEUUID");

  private RoundTrips() {}

  /**
   * Returns a test for each column type.
   *
   * @param guarded a connection with the default settings, to an empty keyspace
   * @param scanning one to the same keyspace that may scan, and pushes nothing down
   */
  public static List<DynamicNode> of(Connection guarded, Connection scanning, boolean hasTuples) {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    List<DynamicNode> tests = new ArrayList<>();
    for (Nesting nesting : Nesting.values()) {
      List<String> scalars =
          nesting == Nesting.NONE || EVERY_NESTING
              ? SCALARS
              : List.of(SCALARS.get(random.nextInt(SCALARS.size())));
      for (String scalar : nesting == Nesting.TUPLE && !hasTuples ? List.<String>of() : scalars) {
        TypeTrial trial =
            new TypeTrial(nesting, scalar, guarded, scanning, new Random(random.nextLong()));
        tests.add(dynamicTest(nesting.of(scalar) + ", seed " + seed, () -> trial.run(WRITES)));
      }
    }
    return tests;
  }
}
