package io.ringsql.driver.metadata;

import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.driver.error.SqlErrors;
import io.ringsql.driver.result.RingResultSet;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.Meta.DatabaseProperty;
import org.apache.calcite.avatica.Meta.Pat;
import org.jspecify.annotations.Nullable;

/** The metadata that depends on the connection, or is asked of its {@link Meta}. */
public final class RingDatabaseMetaData extends DriverFeatures {
  private final Connection connection;
  private final ConnectionUrl url;
  private final Meta meta;
  private final Meta.ConnectionHandle handle;

  public RingDatabaseMetaData(
      Connection connection, ConnectionUrl url, Meta meta, Meta.ConnectionHandle handle) {
    this.connection = connection;
    this.url = url;
    this.meta = meta;
    this.handle = handle;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return url.displayUrl();
  }

  @Override
  public String getUserName() {
    return Objects.requireNonNullElse(url.settings().user(), "");
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  @Override
  public boolean usesLocalFiles() {
    return url.target().scheme().equals("embedded");
  }

  @Override
  public String getDatabaseProductName() throws SQLException {
    return property(DatabaseProperty.GET_DATABASE_PRODUCT_NAME, String.class);
  }

  @Override
  public String getDatabaseProductVersion() throws SQLException {
    return property(DatabaseProperty.GET_DATABASE_PRODUCT_VERSION, String.class);
  }

  @Override
  public int getDatabaseMajorVersion() throws SQLException {
    return property(DatabaseProperty.GET_DATABASE_MAJOR_VERSION, Integer.class);
  }

  @Override
  public int getDatabaseMinorVersion() throws SQLException {
    return property(DatabaseProperty.GET_DATABASE_MINOR_VERSION, Integer.class);
  }

  @Override
  public String getSQLKeywords() throws SQLException {
    return property(DatabaseProperty.GET_S_Q_L_KEYWORDS, String.class);
  }

  @Override
  public String getNumericFunctions() throws SQLException {
    return property(DatabaseProperty.GET_NUMERIC_FUNCTIONS, String.class);
  }

  @Override
  public String getStringFunctions() throws SQLException {
    return property(DatabaseProperty.GET_STRING_FUNCTIONS, String.class);
  }

  @Override
  public String getSystemFunctions() throws SQLException {
    return property(DatabaseProperty.GET_SYSTEM_FUNCTIONS, String.class);
  }

  @Override
  public String getTimeDateFunctions() throws SQLException {
    return property(DatabaseProperty.GET_TIME_DATE_FUNCTIONS, String.class);
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      String @Nullable [] types)
      throws SQLException {
    List<String> wanted = types == null ? null : Arrays.asList(types);
    return ask(
        () -> meta.getTables(handle, catalog, Pat.of(schemaPattern), Pat.of(tablePattern), wanted));
  }

  @Override
  public ResultSet getProcedures(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String procedurePattern)
      throws SQLException {
    return ask(
        () -> meta.getProcedures(handle, catalog, Pat.of(schemaPattern), Pat.of(procedurePattern)));
  }

  @Override
  public ResultSet getProcedureColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String procedurePattern,
      @Nullable String columnPattern)
      throws SQLException {
    return ask(
        () ->
            meta.getProcedureColumns(
                handle,
                catalog,
                Pat.of(schemaPattern),
                Pat.of(procedurePattern),
                Pat.of(columnPattern)));
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return ask(() -> meta.getCatalogs(handle));
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern)
      throws SQLException {
    return ask(() -> meta.getSchemas(handle, catalog, Pat.of(schemaPattern)));
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return ask(() -> meta.getTableTypes(handle));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern)
      throws SQLException {
    return ask(
        () ->
            meta.getColumns(
                handle,
                catalog,
                Pat.of(schemaPattern),
                Pat.of(tablePattern),
                Pat.of(columnPattern)));
  }

  @Override
  public ResultSet getColumnPrivileges(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String columnPattern)
      throws SQLException {
    return ask(
        () -> meta.getColumnPrivileges(handle, catalog, schema, table, Pat.of(columnPattern)));
  }

  @Override
  public ResultSet getTablePrivileges(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String tablePattern)
      throws SQLException {
    return ask(
        () ->
            meta.getTablePrivileges(handle, catalog, Pat.of(schemaPattern), Pat.of(tablePattern)));
  }

  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      int scope,
      boolean nullable)
      throws SQLException {
    return ask(() -> meta.getBestRowIdentifier(handle, catalog, schema, table, scope, nullable));
  }

  @Override
  public ResultSet getVersionColumns(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return ask(() -> meta.getVersionColumns(handle, catalog, schema, table));
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return ask(() -> meta.getPrimaryKeys(handle, catalog, schema, table));
  }

  @Override
  public ResultSet getImportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return ask(() -> meta.getImportedKeys(handle, catalog, schema, table));
  }

  @Override
  public ResultSet getExportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return ask(() -> meta.getExportedKeys(handle, catalog, schema, table));
  }

  @Override
  public ResultSet getCrossReference(
      @Nullable String parentCatalog,
      @Nullable String parentSchema,
      @Nullable String parentTable,
      @Nullable String foreignCatalog,
      @Nullable String foreignSchema,
      @Nullable String foreignTable)
      throws SQLException {
    return ask(
        () ->
            meta.getCrossReference(
                handle,
                parentCatalog,
                parentSchema,
                parentTable,
                foreignCatalog,
                foreignSchema,
                foreignTable));
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return ask(() -> meta.getTypeInfo(handle));
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return ask(() -> meta.getIndexInfo(handle, catalog, schema, table, unique, approximate));
  }

  @Override
  public ResultSet getUDTs(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String typePattern,
      int @Nullable [] types)
      throws SQLException {
    return ask(
        () -> meta.getUDTs(handle, catalog, Pat.of(schemaPattern), Pat.of(typePattern), types));
  }

  @Override
  public ResultSet getSuperTypes(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String typePattern)
      throws SQLException {
    return ask(
        () -> meta.getSuperTypes(handle, catalog, Pat.of(schemaPattern), Pat.of(typePattern)));
  }

  @Override
  public ResultSet getSuperTables(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String tablePattern)
      throws SQLException {
    return ask(
        () -> meta.getSuperTables(handle, catalog, Pat.of(schemaPattern), Pat.of(tablePattern)));
  }

  @Override
  public ResultSet getAttributes(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String typePattern,
      @Nullable String attributePattern)
      throws SQLException {
    return ask(
        () ->
            meta.getAttributes(
                handle,
                catalog,
                Pat.of(schemaPattern),
                Pat.of(typePattern),
                Pat.of(attributePattern)));
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return ask(() -> meta.getClientInfoProperties(handle));
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String functionPattern)
      throws SQLException {
    return ask(
        () -> meta.getFunctions(handle, catalog, Pat.of(schemaPattern), Pat.of(functionPattern)));
  }

  @Override
  public ResultSet getFunctionColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String functionPattern,
      @Nullable String columnPattern)
      throws SQLException {
    return ask(
        () ->
            meta.getFunctionColumns(
                handle,
                catalog,
                Pat.of(schemaPattern),
                Pat.of(functionPattern),
                Pat.of(columnPattern)));
  }

  @Override
  public ResultSet getPseudoColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern)
      throws SQLException {
    return ask(
        () ->
            meta.getPseudoColumns(
                handle,
                catalog,
                Pat.of(schemaPattern),
                Pat.of(tablePattern),
                Pat.of(columnPattern)));
  }

  private <T> T property(DatabaseProperty property, Class<T> type) throws SQLException {
    return SqlErrors.call(() -> property.getProp(meta, handle, type));
  }

  /** The catalog answers in one frame, whose values need no conversion. */
  private ResultSet ask(Supplier<Meta.MetaResultSet> question) throws SQLException {
    if (connection.isClosed()) {
      throw SqlErrors.connectionClosed();
    }
    Meta.MetaResultSet answer = SqlErrors.call(question);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Object row : answer.firstFrame.rows) {
      rows.add(((List<?>) row).toArray());
    }
    return RingResultSet.of(
        answer.signature.columns.stream().map(RingDatabaseMetaData::column).toList(), rows);
  }

  private static ResultColumn column(ColumnMetaData column) {
    ValueType type =
        new ValueType(
            JDBCType.valueOf(column.type.id), column.type.name, column.type.rep.clazz, null);
    return new ResultColumn(column.label, type, column.nullable != columnNoNulls, null);
  }
}
