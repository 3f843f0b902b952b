package io.ringsql.adapter.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A session on an embedded store of its own, with rows as text. */
abstract class SessionFixture {
  @TempDir Path folder;
  Session session;
  private final List<Session> sessions = new ArrayList<>();

  @BeforeEach
  void open() {
    session = connect("");
  }

  @AfterEach
  void close() {
    sessions.forEach(Session::close);
  }

  Session connect(String properties) {
    String url = "jdbc:ringsql:embedded:" + folder + (properties.isEmpty() ? "" : "?" + properties);
    return connect(ConnectionUrl.parse(url, new Properties()));
  }

  Session connect(ConnectionUrl url) {
    Session opened = Session.open(url);
    sessions.add(opened);
    return opened;
  }

  /** Opens a session as the server does for a client of PostgreSQL's protocol. */
  Session connectAsPostgres() {
    ConnectionUrl served = ConnectionUrl.parse("jdbc:ringsql:embedded:" + folder, new Properties());
    return connect(new ClientPolicy(served, false).admit(Map.of(), "ann", Protocol.POSTGRES));
  }

  static ExecutionOptions request() {
    return new ExecutionOptions(0, 0, new Cancellation());
  }

  Result run(String sql, Object... parameters) {
    return session.prepare(sql).execute(Arrays.asList(parameters), request());
  }

  long count(String sql, Object... parameters) {
    return ((Result.Count) run(sql, parameters)).count();
  }

  /** Returns the rows as {@code a|1 / b|NULL}. */
  String rows(String sql, Object... parameters) {
    StringJoiner rows = new StringJoiner(" / ");
    try (Cursor cursor = ((Result.Rows) run(sql, parameters)).cursor()) {
      for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
        rows.add(
            Arrays.stream(row)
                .map(value -> value == null ? "NULL" : ValueText.format(value, ZoneOffset.UTC))
                .collect(joining("|")));
      }
    }
    return rows.toString();
  }

  static void assertFails(SqlState state, String message, Executable action) {
    assertThatThrownBy(action::execute)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state()).isEqualTo(state));
  }

  static String list(int count, IntFunction<String> item, String separator) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  /** Returns a mock that passes calls to a real store, but has no row locks, like a remote one. */
  static Store withoutLocks(Store real) {
    Store store = mock(Store.class, delegatesTo(real));
    doReturn(Optional.empty()).when(store).locks();
    return store;
  }
}
