package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small results whose columns are all text. */
final class TextResult {
  private TextResult() {}

  static List<ResultColumn> columns(String... labels) {
    return Arrays.stream(labels)
        .map(label -> new ResultColumn(label, ValueType.of(ScalarType.TEXT), false, null))
        .toList();
  }

  static Result result(
      List<ResultColumn> columns, Stream<List<String>> rows, Invocation invocation) {
    List<@Nullable Object[]> all = new ArrayList<>();
    rows.forEach(row -> all.add(row.toArray()));
    return new Result.Rows(columns, Cursor.of(all), invocation.zone(), invocation.warnings());
  }
}
