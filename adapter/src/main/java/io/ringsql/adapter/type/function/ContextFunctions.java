package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.DATE;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMP;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPTZ;
import static io.ringsql.adapter.type.function.Type.UUID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.value.Datetimes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;

/** Functions of the statement and its connection, and new identifiers. */
final class ContextFunctions {
  private ContextFunctions() {}

  static void define(LibraryBuilder library) {
    ofClock(
        library,
        "NOW CURRENT_TIMESTAMP STATEMENT_TIMESTAMP TRANSACTION_TIMESTAMP CURRENTTIMESTAMP",
        TIMESTAMPTZ,
        now -> now);
    library.add(
        "CLOCK_TIMESTAMP",
        List.of(),
        TIMESTAMPTZ,
        (values, context) -> Datetimes.instant(Instant.now()));
    ofClock(library, "LOCALTIMESTAMP", TIMESTAMP, now -> now);
    ofClock(library, "CURRENT_DATE CURDATE", DATE, ZonedDateTime::toLocalDate);
    ofClock(library, "CURRENT_TIME LOCALTIME CURTIME", TIME, ZonedDateTime::toLocalTime);
    // These are CQL's, which knows no zone but UTC.
    ofClock(
        library, "CURRENTDATE", DATE, now -> LocalDate.ofInstant(now.toInstant(), ZoneOffset.UTC));
    ofClock(
        library, "CURRENTTIME", TIME, now -> LocalTime.ofInstant(now.toInstant(), ZoneOffset.UTC));
    ofEnvironment(library, "CURRENT_SCHEMA", TEXT, ExpressionContext.Environment::keyspace);
    ofEnvironment(
        library,
        "CURRENT_USER SESSION_USER SYSTEM_USER USER",
        TEXT,
        ExpressionContext.Environment::user);
    // Keyspaces are schemas, and there are no catalogs or roles.
    ofEnvironment(
        library, "CURRENT_CATALOG CURRENT_DATABASE DATABASE CURRENT_ROLE", TEXT, context -> null);
    String version = "RingSQL " + readVersion();
    ofEnvironment(library, "VERSION", TEXT, context -> version);
    library.add(
        "UUID GEN_RANDOM_UUID", List.of(), UUID, (values, context) -> java.util.UUID.randomUUID());
    library.markVolatile("CLOCK_TIMESTAMP UUID GEN_RANDOM_UUID");
  }

  static String readVersion() {
    try (InputStream file =
        requireNonNull(ContextFunctions.class.getResourceAsStream("version.txt"))) {
      return new String(file.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <R> void ofEnvironment(
      LibraryBuilder library,
      String names,
      Type<R> result,
      LibraryBuilder.Unary<ExpressionContext.Environment, R> body) {
    library.add(
        names,
        List.of(),
        result,
        (values, context) -> result.write(body.apply(context.environment())));
  }

  private static <R> void ofClock(
      LibraryBuilder library,
      String names,
      Type<R> result,
      LibraryBuilder.Unary<ZonedDateTime, R> body) {
    ofEnvironment(
        library, names, result, context -> body.apply(context.now().atZone(context.zone())));
  }
}
