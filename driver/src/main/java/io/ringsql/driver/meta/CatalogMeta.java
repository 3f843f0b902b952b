package io.ringsql.driver.meta;

import io.ringsql.adapter.result.ValueType;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link RingMeta} that describes keyspaces, tables and types. Avatica supplies each
 * result's columns, and the empty results for what RingSQL does not have, such as foreign keys.
 */
abstract class CatalogMeta extends MetaImpl {
  CatalogMeta() {
    // One Meta serves many connections, and the base class needs one only in what is overridden.
    super(null);
  }

  abstract FramedConnection open(String connectionId);

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
    return Map.of(
        DatabaseProperty.GET_DATABASE_PRODUCT_NAME, Product.NAME,
        DatabaseProperty.GET_DATABASE_PRODUCT_VERSION, Product.VERSION,
        DatabaseProperty.GET_DATABASE_MAJOR_VERSION, Product.MAJOR_VERSION,
        DatabaseProperty.GET_DATABASE_MINOR_VERSION, Product.MINOR_VERSION,
        DatabaseProperty.GET_S_Q_L_KEYWORDS,
            "CLUSTERING,FAMILY,ILIKE,KEYSPACE,KEYSPACES,LIMIT,OFFSET,TTL",
        DatabaseProperty.GET_NUMERIC_FUNCTIONS,
            "ABS,CEILING,EXP,FLOOR,LOG10,MOD,POWER,ROUND,SIGN,SQRT",
        DatabaseProperty.GET_STRING_FUNCTIONS, "CONCAT,LCASE,LENGTH,REPLACE,SUBSTRING,UCASE",
        DatabaseProperty.GET_TIME_DATE_FUNCTIONS, "HOUR,MINUTE,MONTH,NOW,QUARTER,SECOND,YEAR",
        DatabaseProperty.GET_SYSTEM_FUNCTIONS, "IFNULL");
  }

  @Override
  public MetaResultSet getCatalogs(ConnectionHandle handle) {
    return result(handle, MetaCatalog.class, Stream.empty());
  }

  @Override
  public MetaResultSet getSchemas(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces) {
    return result(
        handle,
        MetaSchema.class,
        keyspaces(handle, catalog)
            .filter(keyspace -> NamePattern.matches(keyspaces.s, keyspace.name()))
            .map(keyspace -> CatalogRows.row(keyspace.name(), null)));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return result(
        handle,
        MetaTableType.class,
        Arrays.stream(Table.Kind.values())
            .map(CatalogRows::tableType)
            .sorted()
            .map(CatalogRows::row));
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat keyspaces,
      Pat tables,
      @Nullable List<String> types) {
    Function<Table, String> type = table -> CatalogRows.tableType(table.kind());
    return result(
        handle,
        MetaTable.class,
        matching(handle, catalog, keyspaces, tables)
            .filter(table -> types == null || types.contains(type.apply(table)))
            .sorted(Comparator.comparing(type))
            .map(CatalogRows::table));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces, Pat tables, Pat columns) {
    return result(
        handle,
        MetaColumn.class,
        matching(handle, catalog, keyspaces, tables)
            .flatMap(
                table ->
                    table.columns().stream()
                        .filter(column -> NamePattern.matches(columns.s, column.name()))
                        .map(column -> CatalogRows.column(table, column))));
  }

  /** JDBC orders these by name. {@code KEY_SEQ} gives the order of the key. */
  @Override
  public MetaResultSet getPrimaryKeys(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String keyspace,
      @Nullable String name) {
    return result(
        handle,
        MetaPrimaryKey.class,
        named(handle, catalog, keyspace, name)
            .flatMap(
                table ->
                    table.primaryKey().stream()
                        .sorted(Comparator.comparing(Column::name))
                        .map(column -> CatalogRows.primaryKey(table, column))));
  }

  @Override
  public MetaResultSet getIndexInfo(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String keyspace,
      @Nullable String name,
      boolean unique,
      boolean approximate) {
    return result(
        handle,
        MetaIndexInfo.class,
        named(handle, catalog, keyspace, name)
            .flatMap(
                table -> table.primaryKey().stream().map(key -> CatalogRows.keyIndex(table, key))));
  }

  @Override
  public MetaResultSet getBestRowIdentifier(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String keyspace,
      @Nullable String name,
      int scope,
      boolean nullable) {
    return result(
        handle,
        MetaBestRowIdentifier.class,
        named(handle, catalog, keyspace, name)
            .flatMap(table -> table.primaryKey().stream().map(CatalogRows::rowIdentifier)));
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle handle) {
    // Tools take the first type of each JDBC code as the closest, so DECIMAL must precede VARINT.
    Comparator<ValueType> closestFirst =
        Comparator.<ValueType>comparingInt(type -> type.jdbcType().getVendorTypeNumber())
            .thenComparing(type -> !type.name().equals(type.jdbcType().name()));
    return result(
        handle,
        MetaTypeInfo.class,
        Arrays.stream(ScalarType.values())
            .map(ValueType::of)
            .sorted(closestFirst)
            .map(CatalogRows::type));
  }

  /** Makes the base class's empty results. Avatica's protocol carries none of those. */
  @Override
  protected MetaResultSet createResultSet(
      Map<String, Object> internalParameters,
      List<ColumnMetaData> columns,
      CursorFactory cursorFactory,
      Frame frame) {
    return MetaResultSet.create("", 0, true, signature(columns), frame);
  }

  private MetaResultSet result(
      ConnectionHandle handle, Class<?> layout, Stream<List<@Nullable Object>> rows) {
    Frame frame = new Frame(0, true, List.<Object>copyOf(rows.toList()));
    int id = open(handle.id).nextStatementId();
    return MetaResultSet.create(
        handle.id, id, true, signature(fieldMetaData(layout).columns), frame);
  }

  private static Signature signature(List<ColumnMetaData> columns) {
    return Signature.create(columns, "", List.of(), CursorFactory.LIST, StatementType.SELECT);
  }

  /** There are no catalogs, so to name one is to find nothing. */
  private Stream<Keyspace> keyspaces(ConnectionHandle handle, @Nullable String catalog) {
    return catalog == null || catalog.isEmpty()
        ? open(handle.id).link().schema().keyspaces().values().stream()
        : Stream.empty();
  }

  private Stream<Table> matching(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces, Pat tables) {
    return keyspaces(handle, catalog)
        .filter(keyspace -> NamePattern.matches(keyspaces.s, keyspace.name()))
        .flatMap(keyspace -> keyspace.tables().values().stream())
        .filter(table -> NamePattern.matches(tables.s, table.name()));
  }

  private Stream<Table> named(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String keyspace,
      @Nullable String name) {
    return matching(handle, catalog, Pat.of(null), Pat.of(null))
        .filter(table -> keyspace == null || keyspace.equals(table.keyspace()))
        .filter(table -> name == null || name.equals(table.name()));
  }
}
