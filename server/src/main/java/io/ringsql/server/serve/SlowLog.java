package io.ringsql.server.serve;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.adapter.parse.shape.MaskedSql;
import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Words the log's line for each statement that takes at least {@code threshold}. */
record SlowLog(Duration threshold) {

  /** A statement such as CREATE USER is refused here, and its password may lack quotes. */
  private static final Pattern AFTER_PASSWORD =
      Pattern.compile("(?is)\\b(PASSWORD|IDENTIFIED)\\b.+");

  Optional<String> lineFor(FinishedStatement statement) {
    if (statement.elapsed().compareTo(threshold) < 0) {
      return Optional.empty();
    }
    SqlState failure = statement.failure();
    String text = MaskedSql.of(statement.text());
    String line =
        String.format(
            Locale.ROOT,
            "Slow statement of %s: %d ms, %d %s%s: %s",
            requireNonNullElse(statement.user(), "a client"),
            statement.elapsed().toMillis(),
            statement.rows(),
            statement.rows() == 1 ? "row" : "rows",
            failure == null ? "" : ", failed with " + failure.code(),
            failure == null ? text : AFTER_PASSWORD.matcher(text).replaceFirst("$1 ..."));
    return Optional.of(ServerMetrics.oneLine(line));
  }
}
