package io.ringsql.adapter.analyze;

import io.ringsql.adapter.session.settings.NearMisses;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Finds what was meant by a name that Calcite's validator did not find. */
final class Suggestions {
  /** The groups are the kind of name, the name, and what it was sought in. */
  private static final Pattern NOT_FOUND =
      Pattern.compile(
          "(Column|Table|Object) '(.*?)' not found(?: in any table| (?:in table|within) '(.*)')?");

  private Suggestions() {}

  /**
   * Returns a sentence to follow Calcite's message, or empty text.
   *
   * @param select the query in which the name is
   */
  static String after(String message, SqlNode node, SqlSelect select, SqlValidatorScope scope) {
    Matcher unknown = NOT_FOUND.matcher(message);
    if (!unknown.matches()) {
      return "";
    }
    String owner = unknown.group(3);
    Collection<String> known =
        switch (unknown.group(1)) {
          case "Column" ->
              sources(scope).stream()
                  .filter(source -> owner == null || owner.equals(alias(source)))
                  .flatMap(source -> columns(source).stream())
                  .toList();
          case "Table" -> sources(scope).stream().map(Suggestions::alias).toList();
          default -> objects(scope.getValidator().getCatalogReader(), node, owner);
        };
    List<String> names = new ArrayList<>(known);
    if (owner == null && unknown.group(1).equals("Column") && isInOrderBy(node, select)) {
      select.getSelectList().stream()
          .map(SqlValidatorUtil::alias)
          .filter(Objects::nonNull)
          .forEach(names::add);
    } else if (owner == null && unknown.group(1).equals("Object")) {
      scopes(scope)
          .filter(each -> each instanceof ListScope && each.getNode() instanceof SqlWithItem)
          .forEach(each -> names.add(((SqlWithItem) each.getNode()).name.getSimple()));
    }
    return NearMisses.suggestion(unknown.group(2), names);
  }

  private static boolean isInOrderBy(SqlNode node, SqlSelect select) {
    SqlNodeList items = select.getOrderList();
    return items != null
        && items.stream()
            .anyMatch(
                item ->
                    RingValidator.withoutDirection(item)
                        .getParserPosition()
                        .equals(node.getParserPosition()));
  }

  private static Stream<SqlValidatorScope> scopes(SqlValidatorScope innermost) {
    return Stream.iterate(
        innermost,
        DelegatingScope.class::isInstance,
        scope -> ((DelegatingScope) scope).getParent());
  }

  private static Collection<String> objects(
      SqlValidatorCatalogReader catalog, SqlNode node, @Nullable String keyspace) {
    CalciteSchema root = catalog.getRootSchema();
    if (keyspace == null && node instanceof SqlIdentifier name && !name.isSimple()) {
      return root.getSubSchemaMap().keySet();
    }
    // The last path is the root, and the one before is the keyspace in use, if any.
    List<List<String>> paths = catalog.getSchemaPaths();
    List<String> path =
        keyspace == null ? paths.get(Math.max(0, paths.size() - 2)) : List.of(keyspace);
    CalciteSchema schema = path.isEmpty() ? null : root.getSubSchema(path.get(0), true);
    return schema == null ? List.of() : schema.getTableNames();
  }

  /** Returns the items of FROM, in this query and those around it. */
  private static List<SqlValidatorNamespace> sources(SqlValidatorScope innermost) {
    return scopes(innermost)
        .filter(ListScope.class::isInstance)
        .flatMap(scope -> ((ListScope) scope).getChildren().stream())
        .toList();
  }

  private static String alias(SqlValidatorNamespace source) {
    SqlNode item = source.getEnclosingNode();
    return item == null ? "" : Objects.requireNonNullElse(SqlValidatorUtil.alias(item), "");
  }

  /** A write's query has the table's hidden columns too, which its user cannot name. */
  static List<String> columns(SqlValidatorNamespace source) {
    List<String> names;
    try {
      names = new ArrayList<>(source.getRowType().getFieldNames());
    } catch (RuntimeException | AssertionError invalid) {
      // This item of FROM has an error of its own, or is the one that is being validated.
      return List.of();
    }
    Table table = source.getTable() == null ? null : source.getTable().unwrap(Table.class);
    if (table != null) {
      table.columns().stream()
          .filter(column -> !table.visibleColumns().contains(column))
          .forEach(column -> names.remove(column.name()));
    }
    return names;
  }
}
