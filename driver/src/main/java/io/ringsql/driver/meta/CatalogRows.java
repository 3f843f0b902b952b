package io.ringsql.driver.meta;

import com.google.common.base.Strings;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.function.FunctionNames;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of the catalog's results, with their fields in the order that JDBC lays down. */
final class CatalogRows {

  private static final int DECIMAL_RADIX = 10;

  private CatalogRows() {}

  static List<@Nullable Object> row(@Nullable Object... fields) {
    return Arrays.<@Nullable Object>asList(fields);
  }

  static String tableType(Table.Kind kind) {
    return switch (kind) {
      case TABLE -> "TABLE";
      case VIEW, SUMMARY -> "VIEW";
      case SYSTEM -> "SYSTEM TABLE";
    };
  }

  static List<@Nullable Object> table(Table table) {
    return row(
        null,
        table.keyspace(),
        table.name(),
        tableType(table.kind()),
        /* REMARKS */ Strings.emptyToNull(table.options().comment()),
        null,
        null,
        null,
        null,
        null);
  }

  static List<@Nullable Object> column(Table table, TableColumn column) {
    ValueType type = ValueType.of(column.type());
    DeclaredType declared = DeclaredType.of(column);
    boolean notNull = column.isDeclaredNotNull();
    return row(
        /* TABLE_CAT */ null,
        table.keyspace(),
        table.name(),
        column.name(),
        declared.jdbcType().getVendorTypeNumber(),
        declared.name(),
        /* COLUMN_SIZE */ declared.traits().precision(),
        /* BUFFER_LENGTH */ null,
        declared.digits(),
        radix(type),
        notNull ? DatabaseMetaData.columnNoNulls : DatabaseMetaData.columnNullable,
        /* REMARKS */ remark(table, column),
        /* COLUMN_DEF */ column.rules().defaultValue(),
        /* SQL_DATA_TYPE */ null,
        /* SQL_DATETIME_SUB */ null,
        octetLength(type),
        /* ORDINAL_POSITION */ table.visibleColumns().indexOf(column) + 1,
        /* IS_NULLABLE */ notNull ? "NO" : "YES",
        /* SCOPE_CATALOG */ null,
        /* SCOPE_SCHEMA */ null,
        /* SCOPE_TABLE */ null,
        /* SOURCE_DATA_TYPE */ null,
        /* IS_AUTOINCREMENT */ column.rules().isAutoIncrement() ? "YES" : "NO",
        /* IS_GENERATEDCOLUMN */ "NO");
  }

  static List<@Nullable Object> primaryKey(Table table, TableColumn column) {
    return row(
        null,
        table.keyspace(),
        table.name(),
        column.name(),
        keyPosition(table, column),
        table.primaryKeyName());
  }

  /** Shows the primary key as the table's unique index, which is where many tools look for it. */
  static List<@Nullable Object> keyIndex(Table table, TableColumn column) {
    String direction = column.descending() ? "D" : "A";
    return row(
        /* TABLE_CAT */ null,
        table.keyspace(),
        table.name(),
        /* NON_UNIQUE */ false,
        /* INDEX_QUALIFIER */ null,
        table.primaryKeyName(),
        DatabaseMetaData.tableIndexClustered,
        keyPosition(table, column),
        column.name(),
        column.role() == TableColumn.Role.CLUSTERING ? direction : null,
        /* CARDINALITY */ null,
        /* PAGES */ null,
        /* FILTER_CONDITION */ null);
  }

  /** Shows each UNIQUE constraint as the index that it would have elsewhere. */
  static Stream<List<@Nullable Object>> uniqueIndexes(Table table) {
    return table.options().keyNames().unique().entrySet().stream()
        .flatMap(
            unique ->
                unique.getValue().stream()
                    .map(
                        column ->
                            index(
                                table.keyspace(),
                                table.name(),
                                unique.getKey(),
                                true,
                                unique.getValue().indexOf(column),
                                column)));
  }

  static List<@Nullable Object> secondaryIndex(String keyspace, Index index) {
    return index(keyspace, index.table(), index.name(), false, 0, index.column());
  }

  private static List<@Nullable Object> index(
      String keyspace, String table, String name, boolean unique, int place, String column) {
    return row(
        /* TABLE_CAT */ null,
        keyspace,
        table,
        /* NON_UNIQUE */ !unique,
        /* INDEX_QUALIFIER */ null,
        name,
        DatabaseMetaData.tableIndexOther,
        /* ORDINAL_POSITION */ (short) (place + 1),
        column,
        /* ASC_OR_DESC */ null,
        /* CARDINALITY */ null,
        /* PAGES */ null,
        /* FILTER_CONDITION */ null);
  }

  static List<@Nullable Object> rowIdentifier(TableColumn column) {
    DeclaredType type = DeclaredType.of(column);
    TypeTraits traits = type.traits();
    Integer digits = type.digits();
    return row(
        (short) DatabaseMetaData.bestRowSession,
        column.name(),
        type.jdbcType().getVendorTypeNumber(),
        type.name(),
        /* COLUMN_SIZE */ traits.precision(),
        /* BUFFER_LENGTH */ null,
        digits == null ? null : digits.shortValue(),
        (short) DatabaseMetaData.bestRowNotPseudo);
  }

  static List<@Nullable Object> function(FunctionNames.Entry function) {
    return row(
        /* FUNCTION_CAT */ null,
        /* FUNCTION_SCHEM */ null,
        function.name(),
        /* REMARKS */ function.kind().name().toLowerCase(Locale.ROOT) + " function",
        (short) DatabaseMetaData.functionNoTable,
        /* SPECIFIC_NAME */ function.name());
  }

  /** Returns the digits after the point, where all of a type's values have the same number. */
  static @Nullable Integer decimalDigits(ValueType type) {
    return switch (type.jdbcType()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, TIME, TIMESTAMP -> TypeTraits.of(type).scale();
      default -> type.name().equals("VARINT") ? 0 : null;
    };
  }

  static @Nullable Integer radix(ValueType type) {
    return TypeTraits.of(type).numeric() ? DECIMAL_RADIX : null;
  }

  static @Nullable Integer octetLength(ValueType type) {
    return type.jdbcType() == JDBCType.VARCHAR ? TypeTraits.of(type).precision() : null;
  }

  /** A column without a comment shows its part in the key. */
  private static @Nullable String remark(Table table, TableColumn column) {
    String comment = table.options().columnComments().get(column.name());
    if (comment != null) {
      return comment;
    }
    return switch (column.role()) {
      case PARTITION_KEY -> "partition key " + (table.partitionKey().indexOf(column) + 1);
      case CLUSTERING ->
          "clustering column "
              + (table.clustering().indexOf(column) + 1)
              + (column.descending() ? ", descending" : "");
      case STATIC -> "static";
      case REGULAR -> null;
    };
  }

  private static short keyPosition(Table table, TableColumn column) {
    return (short) (table.primaryKey().indexOf(column) + 1);
  }
}
