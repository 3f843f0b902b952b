package io.ringsql.testing.compatibility;

import java.sql.SQLException;

/**
 * Why a query or statement did not do what its suite records.
 *
 * @param kind a SQLState, or {@code wrong} if there was no error
 */
record Failure(String kind, String detail) {
  static Failure wrong(String detail) {
    return new Failure("wrong", detail);
  }

  static Failure of(SQLException error) {
    return new Failure(error.getSQLState(), error.getMessage());
  }
}
