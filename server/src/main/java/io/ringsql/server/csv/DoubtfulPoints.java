package io.ringsql.server.csv;

import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.ScalarType;
import org.jspecify.annotations.Nullable;

/**
 * Watches a column of a file with semicolons. Such files come from places that write a thousand as
 * 1.000, so a point is taken as decimal only if some value in the column could not be grouped.
 */
final class DoubtfulPoints implements ColumnDoubt {
  private final Column column;
  private boolean settled;
  private @Nullable String first;
  private long firstLine;

  DoubtfulPoints(Column column) {
    this.column = column;
  }

  static boolean applyTo(Column column, Header header, Dialect dialect) {
    boolean fractional =
        column.type() == ScalarType.DOUBLE
            || column.type() == ScalarType.FLOAT
            || column.type() == ScalarType.DECIMAL;
    return fractional && header.delimiter() == ';' && dialect.pointIsInDoubt();
  }

  @Override
  public void see(String field, long line) {
    if (settled || field.indexOf('.') < 0) {
      return;
    }
    if (!NumberFields.couldBeGrouped(FieldReader.trim(field))) {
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
          "%s, column %s: %s is ambiguous in a file with semicolons. Give --decimal-point if its point starts the decimals, or --decimal-comma and --thousands if it groups digits",
          file.place(firstLine), column.name(), ValueText.excerpt(first));
    }
  }
}
