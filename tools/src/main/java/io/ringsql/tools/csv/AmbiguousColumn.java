package io.ringsql.tools.csv;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.tools.output.FormulaText;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Detects a column whose values can be read in two ways, such as 1.234 as a decimal or as a
 * thousand. One value that can be read in only one way settles it for the whole column.
 */
final class AmbiguousColumn {
  private final TableColumn column;
  private final Predicate<String> isRelevant;
  private final Predicate<String> isAmbiguous;
  private final String advice;
  private boolean settled;
  private @Nullable String first;
  private long firstLine;

  private AmbiguousColumn(
      TableColumn column,
      Predicate<String> isRelevant,
      Predicate<String> isAmbiguous,
      String advice) {
    this.column = column;
    this.isRelevant = isRelevant;
    this.isAmbiguous = isAmbiguous;
    this.advice = advice;
  }

  static Optional<AmbiguousColumn> of(TableColumn column, Header header, CsvDialect dialect) {
    DataType type = column.type();
    boolean fractional =
        type == ScalarType.DOUBLE || type == ScalarType.FLOAT || type == ScalarType.DECIMAL;
    if (fractional && header.delimiter() == ';' && dialect.pointIsAmbiguous()) {
      // Files with semicolons come from places that write a thousand as 1.000.
      return Optional.of(
          new AmbiguousColumn(
              column,
              field -> field.indexOf('.') >= 0,
              field -> NumberFields.couldBeGrouped(FieldReader.trim(field)),
              "is ambiguous in a file with semicolons. Give --decimal-point if its point starts the decimals, or --decimal-comma and --thousands if it groups digits"));
    } else if (type == ScalarType.BLOB && dialect.producer() == Producer.UNSTATED) {
      return Optional.of(
          new AmbiguousColumn(
              column,
              field -> !field.isEmpty() && !field.startsWith("0x") && !field.startsWith("\\x"),
              field -> DsbulkValues.isBase64(FormulaText.unescape(field)),
              "may be Base64. Give "
                  + Producer.DSBULK.advice()
                  + ", or --dialect plain to store these letters"));
    }
    return Optional.empty();
  }

  void see(@Nullable String field, long line) {
    if (settled || field == null || !isRelevant.test(field)) {
      return;
    }
    if (!isAmbiguous.test(field)) {
      settled = true;
    } else if (first == null) {
      first = field;
      firstLine = line;
    }
  }

  /** Refuses the file if the column had an ambiguous value and none that settled it. */
  void checkSettled(CsvFile file) {
    if (!settled && first != null) {
      throw SqlState.INVALID_DATA.error(
          "%s, column %s: %s %s",
          file.place(firstLine), column.name(), ValueText.excerpt(first), advice);
    }
  }
}
