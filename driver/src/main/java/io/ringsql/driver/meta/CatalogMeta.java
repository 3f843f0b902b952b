package io.ringsql.driver.meta;

import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.type.function.FunctionNames;
import io.ringsql.adapter.type.function.LikePattern;
import io.ringsql.driver.wire.Frame;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.sql.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link RingMeta} that describes keyspaces, tables, types and functions. Avatica
 * supplies each result's columns, and the empty results for what RingSQL does not have, such as
 * foreign keys.
 */
abstract class CatalogMeta extends MetaImpl {
  CatalogMeta() {
    // One Meta serves many connections, and the base class needs one only in what is overridden.
    super(null);
  }

  abstract FramedConnection open(String connectionId);

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
    return DatabaseProperties.ALL;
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
        matching(handle, catalog, keyspaces)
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
                    table.visibleColumns().stream()
                        .filter(column -> LikePattern.matchesName(columns.s, column.name()))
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
        named(handle, catalog, keyspace)
            .flatMap(owner -> named(owner, name))
            .flatMap(
                table ->
                    table.declaredKey().stream()
                        .sorted(Comparator.comparing(TableColumn::name))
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
    List<Keyspace> owners = named(handle, catalog, keyspace).toList();
    Stream<List<@Nullable Object>> keys =
        owners.stream()
            .flatMap(owner -> named(owner, name))
            .flatMap(
                table ->
                    Stream.concat(
                        table.declaredKey().stream().map(key -> CatalogRows.keyIndex(table, key)),
                        CatalogRows.uniqueIndexes(table)));
    Stream<List<@Nullable Object>> secondary =
        owners.stream()
            .flatMap(
                owner ->
                    owner.indexes().values().stream()
                        .filter(index -> name == null || name.equals(index.table()))
                        .map(index -> CatalogRows.secondaryIndex(owner.name(), index)));
    return result(handle, MetaIndexInfo.class, unique ? keys : Stream.concat(keys, secondary));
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
        named(handle, catalog, keyspace)
            .flatMap(owner -> named(owner, name))
            .flatMap(table -> table.declaredKey().stream().map(CatalogRows::rowIdentifier)));
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle handle) {
    return result(handle, MetaTypeInfo.class, TypeRows.builtIn());
  }

  @Override
  public MetaResultSet getUDTs(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat keyspaces,
      Pat names,
      int @Nullable [] types) {
    boolean wanted = types == null || Arrays.stream(types).anyMatch(type -> type == Types.STRUCT);
    return result(
        handle,
        MetaUdt.class,
        wanted
            ? userTypes(handle, catalog, keyspaces, names).map(TypeRows::userType)
            : Stream.empty());
  }

  @Override
  public MetaResultSet getAttributes(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces, Pat names, Pat attributes) {
    return result(
        handle,
        MetaAttribute.class,
        userTypes(handle, catalog, keyspaces, names)
            .flatMap(
                type ->
                    type.definition().fieldNames().stream()
                        .filter(field -> LikePattern.matchesName(attributes.s, field))
                        .map(field -> TypeRows.attribute(type, field))));
  }

  /** Functions are built in, and so belong to no keyspace. */
  @Override
  public MetaResultSet getFunctions(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces, Pat names) {
    boolean anywhere = isNoCatalog(catalog) && LikePattern.matchesName(keyspaces.s, "");
    String pattern = names.s == null ? null : names.s.toUpperCase(Locale.ROOT);
    return result(
        handle,
        MetaFunction.class,
        FunctionNames.all().stream()
            .filter(function -> anywhere && LikePattern.matchesName(pattern, function.name()))
            .map(CatalogRows::function));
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
    int id = FramedConnection.nextStatementId();
    return MetaResultSet.create(
        handle.id, id, true, signature(fieldMetaData(layout).columns), frame);
  }

  static Signature signature(List<ColumnMetaData> columns) {
    return Signature.create(
        columns.stream().map(CatalogMeta::corrected).toList(),
        "",
        List.of(),
        CursorFactory.LIST,
        StatementType.SELECT);
  }

  /** Avatica misspells one of JDBC's columns, and has no way to say that a size is unknown. */
  private static ColumnMetaData corrected(ColumnMetaData column) {
    return switch (column.label) {
      case "DEFERABILITY" -> columnMetaData("DEFERRABILITY", column.ordinal, short.class, false);
      case "CARDINALITY", "PAGES" -> columnMetaData(column.label, column.ordinal, Long.class, true);
      default -> column;
    };
  }

  /** There are no catalogs, so to name one is to find nothing. */
  private static boolean isNoCatalog(@Nullable String catalog) {
    return catalog == null || catalog.isEmpty();
  }

  private Stream<Keyspace> keyspaces(ConnectionHandle handle, @Nullable String catalog) {
    return isNoCatalog(catalog)
        ? open(handle.id).link().schema().keyspaces().values().stream()
        : Stream.empty();
  }

  private Stream<Keyspace> matching(ConnectionHandle handle, @Nullable String catalog, Pat names) {
    return keyspaces(handle, catalog)
        .filter(keyspace -> LikePattern.matchesName(names.s, keyspace.name()));
  }

  private Stream<Table> matching(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces, Pat tables) {
    return matching(handle, catalog, keyspaces)
        .flatMap(keyspace -> keyspace.relations().stream())
        .filter(table -> LikePattern.matchesName(tables.s, table.name()));
  }

  private Stream<TypeRows.UserType> userTypes(
      ConnectionHandle handle, @Nullable String catalog, Pat keyspaces, Pat names) {
    return matching(handle, catalog, keyspaces)
        .flatMap(TypeRows::userTypes)
        .filter(type -> LikePattern.matchesName(names.s, type.name()));
  }

  private Stream<Keyspace> named(
      ConnectionHandle handle, @Nullable String catalog, @Nullable String name) {
    return keyspaces(handle, catalog)
        .filter(keyspace -> name == null || name.equals(keyspace.name()));
  }

  private static Stream<Table> named(Keyspace keyspace, @Nullable String name) {
    return keyspace.tablesAndSummaries().filter(table -> name == null || name.equals(table.name()));
  }
}
