package io.ringsql.server.csv;

import io.ringsql.adapter.value.ValueText;
import io.ringsql.server.output.FormulaText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.ScalarType;
import org.jspecify.annotations.Nullable;

/** Watches a column of blobs, where text stands for its UTF-8 unless all of it may be Base64. */
final class DoubtfulBase64 implements ColumnDoubt {
  private final Column column;
  private boolean settled;
  private @Nullable String first;
  private long firstLine;

  DoubtfulBase64(Column column) {
    this.column = column;
  }

  static boolean applyTo(Column column, Dialect dialect) {
    return column.type() == ScalarType.BLOB && dialect.origin() == Origin.UNSTATED;
  }

  @Override
  public void see(String field, long line) {
    if (settled || field.isEmpty() || field.startsWith("0x") || field.startsWith("\\x")) {
      return;
    }
    if (!DsbulkValues.isBase64(FormulaText.unescape(field))) {
      settled = true;
    } else if (first == null) {
      first = field;
      firstLine = line;
    }
  }

  @Override
  public void checkSettled(CsvFile file) {
    if (!settled && first != null) {
      throw SqlState.INVALID_DATA.error(
          "%s, column %s: %s may be Base64. Give %s, or --dialect plain to store these letters",
          file.place(firstLine), column.name(), ValueText.excerpt(first), Origin.DSBULK.advice());
    }
  }
}
