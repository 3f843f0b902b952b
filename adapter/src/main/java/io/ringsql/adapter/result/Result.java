package io.ringsql.adapter.result;

import io.ringsql.adapter.runtime.Cursor;
import java.util.List;

/** The outcome of one execution. */
public sealed interface Result {
  List<Warning> warnings();

  /** A query's rows. The caller closes the cursor. */
  record Rows(List<ResultColumn> columns, Cursor cursor, List<Warning> warnings)
      implements Result {}

  /** How many rows a write changed; zero for DDL. */
  record Count(long count, List<Warning> warnings) implements Result {}
}
