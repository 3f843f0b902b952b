package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Calls every JDBC method with blunt arguments. Each must answer, or fail with a fitting SQLState.
 */
class EveryMethodTest extends EmbeddedTest {
  /** With this number, text arguments are given. With the others they are null. */
  private static final int WITH_TEXT = 2;

  private static final String SELECT = "SELECT ARRAY[c], v FROM t WHERE k = ?";

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, 1, 2, Integer.MAX_VALUE})
  void noUncheckedExceptionEscapes(int number) throws Exception {
    fill(2);
    Map<Class<?>, Callable<Object>> subjects = new HashMap<>();
    subjects.put(Driver.class, RingDriver::new);
    subjects.put(DataSource.class, this::dataSource);
    subjects.put(Connection.class, () -> DriverManager.getConnection(url()));
    subjects.put(DatabaseMetaData.class, connection::getMetaData);
    subjects.put(Statement.class, connection::createStatement);
    subjects.put(PreparedStatement.class, this::prepared);
    subjects.put(ParameterMetaData.class, () -> prepared().getParameterMetaData());
    subjects.put(ResultSet.class, this::row);
    subjects.put(ResultSetMetaData.class, () -> row().getMetaData());
    subjects.put(Array.class, () -> row().getArray(1));
    subjects.put(Blob.class, () -> row().getBlob(2));
    subjects.put(Clob.class, () -> row().getClob(2));
    subjects.put(Struct.class, () -> connection.createStruct("pair", new Object[] {1, null}));

    for (Map.Entry<Class<?>, Callable<Object>> subject : subjects.entrySet()) {
      for (Method method : subject.getKey().getMethods()) {
        Object target = subject.getValue().call();
        assertAnswersOrHasState(target, method, number);
        if (target instanceof AutoCloseable closeable) {
          closeable.close();
          assertAnswersOrHasState(target, method, number);
        }
      }
    }
  }

  @Test
  void everyMetadataMethodAnswers() throws Exception {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object answer = method.invoke(connection.getMetaData(), arguments(method, 1));
      assertThat(answer).as(method.getName()).isNotNull();
      if (answer instanceof ResultSet result) {
        assertThat(result.getMetaData().getColumnCount()).as(method.getName()).isPositive();
        assertThat(rows(result)).doesNotContain("");
      }
    }
  }

  private static void assertAnswersOrHasState(Object target, Method method, int number)
      throws IllegalAccessException, SQLException {
    try {
      if (method.invoke(target, arguments(method, number)) instanceof Connection opened
          && target instanceof DataSource) {
        opened.close();
      }
    } catch (InvocationTargetException e) {
      assertThat(e.getCause()).as(method.toString()).isInstanceOf(SQLException.class);
      assertThat(((SQLException) e.getCause()).getSQLState())
          .as(method + ": " + e.getCause())
          .hasSize(5)
          .isNotEqualTo("XX000");
    }
  }

  private static Object[] arguments(Method method, int number) {
    Map<Class<?>, Object> values =
        Map.of(
            int.class,
            number,
            long.class,
            (long) number,
            short.class,
            (short) number,
            byte.class,
            (byte) number,
            float.class,
            1f,
            double.class,
            1d,
            boolean.class,
            true);
    return Arrays.stream(method.getParameterTypes())
        .map(type -> type == String.class && number == WITH_TEXT ? "v" : values.get(type))
        .toArray();
  }

  private DataSource dataSource() {
    RingDataSource source = new RingDataSource();
    source.setUrl(url());
    return source;
  }

  private PreparedStatement prepared() throws SQLException {
    PreparedStatement select = connection.prepareStatement(SELECT);
    select.setInt(1, 1);
    return select;
  }

  private ResultSet row() throws SQLException {
    ResultSet result = prepared().executeQuery();
    assertThat(result.next()).isTrue();
    return result;
  }
}
