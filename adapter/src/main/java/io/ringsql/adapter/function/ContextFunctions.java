package io.ringsql.adapter.function;

import static io.ringsql.adapter.function.Type.DATE;
import static io.ringsql.adapter.function.Type.TEXT;
import static io.ringsql.adapter.function.Type.TIME;
import static io.ringsql.adapter.function.Type.TIMESTAMP;
import static io.ringsql.adapter.function.Type.UUID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.runtime.Execution;
import io.ringsql.adapter.value.Datetimes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Functions of the statement and its connection, and new identifiers. */
final class ContextFunctions {
  private ContextFunctions() {}

  static void define(Definitions library) {
    ofEnvironment(
        library, "NOW CURRENT_TIMESTAMP LOCALTIMESTAMP", TIMESTAMP, Execution.Environment::now);
    ofEnvironment(
        library,
        "CURRENT_DATE CURDATE",
        DATE,
        context -> Datetimes.inUtc(context.now()).toLocalDate());
    ofEnvironment(
        library,
        "CURRENT_TIME LOCALTIME CURTIME",
        TIME,
        context -> Datetimes.inUtc(context.now()).toLocalTime());
    ofEnvironment(library, "CURRENT_SCHEMA", TEXT, Execution.Environment::keyspace);
    ofEnvironment(
        library, "CURRENT_USER SESSION_USER SYSTEM_USER USER", TEXT, Execution.Environment::user);
    // Keyspaces are schemas, and there are no catalogs or roles.
    ofEnvironment(
        library, "CURRENT_CATALOG CURRENT_DATABASE DATABASE CURRENT_ROLE", TEXT, context -> null);
    String version = "RingSQL " + readVersion();
    ofEnvironment(library, "VERSION", TEXT, context -> version);
    library.add(
        "UUID GEN_RANDOM_UUID",
        List.of(),
        UUID,
        (values, execution) -> java.util.UUID.randomUUID());
    library.markVolatile("UUID GEN_RANDOM_UUID");
  }

  private static String readVersion() {
    try (InputStream file =
        requireNonNull(ContextFunctions.class.getResourceAsStream("version.txt"))) {
      return new String(file.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <R> void ofEnvironment(
      Definitions library,
      String names,
      Type<R> result,
      Definitions.Unary<Execution.Environment, R> body) {
    library.add(
        names, List.of(), result, (values, execution) -> body.apply(execution.environment()));
  }
}
