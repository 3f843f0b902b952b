package io.ringsql.testing.roundtrip;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * One way to give a value to a statement: a literal, or a parameter and its setter.
 *
 * @param scalar the value, or for a collection one of its elements
 */
record Given(String label, String sql, Setter setter, Object scalar) {
  interface Setter {
    void set(PreparedStatement statement, int index) throws SQLException;
  }

  static Given literal(String sql, Object scalar) {
    return new Given(sql, sql, null, scalar);
  }

  static Given parameter(String method, Object scalar, Setter setter) {
    return new Given(
        method + " of " + scalar.getClass().getSimpleName() + " " + scalar, "?", setter, scalar);
  }
}
