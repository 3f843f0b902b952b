package io.ringsql.adapter.analyze;

import io.ringsql.adapter.analyze.pgcatalog.PgObjects;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.function.CatalogFunctions;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** In a PostgreSQL session, the functions of {@code pg_catalog} come before all others. */
final class CatalogCalls {
  private static final String KEYWORDS = "pg_get_keywords";

  private final RingTypeFactory types;
  private final UnaryOperator<SqlNode> normalizer;

  CatalogCalls(RingTypeFactory types, UnaryOperator<SqlNode> normalizer) {
    this.types = types;
    this.normalizer = normalizer;
  }

  /** Calls a function that is written without parentheses, such as {@code current_catalog}. */
  SqlNode variable(String name, SqlParserPos position) {
    Routine own = find(name);
    return own == null
        ? FunctionCalls.routine(name, position, List.of())
        : FunctionCalls.labelled(own, name, position, List.of());
  }

  /** Returns null for any other call. */
  @Nullable SqlNode normalize(SqlCall call) {
    if (!types.isPostgres()) {
      return null;
    } else if (call.getKind() == SqlKind.COLLECTION_TABLE
        && call.operand(0) instanceof SqlCall function
        && function.operandCount() == 0
        && KEYWORDS.equalsIgnoreCase(nameOf(function))) {
      // It has no parameters, so a table stands for it.
      return new SqlIdentifier(
          List.of(PgObjects.CATALOG_KEYSPACE, KEYWORDS), call.getParserPosition());
    }
    String name = nameOf(call);
    Routine routine = name == null ? null : find(name);
    if (name == null || routine == null) {
      return null;
    } else if (call.getFunctionQuantifier() != null
        || !call.getOperandList().stream().allMatch(FunctionCalls::isValue)) {
      throw Errors.at(call, SqlState.INVALID_STATEMENT.error("%s takes only values", name));
    }
    return FunctionCalls.labelled(
        routine,
        name,
        call.getParserPosition(),
        call.getOperandList().stream().map(normalizer).toList());
  }

  private @Nullable Routine find(String name) {
    return types.isPostgres() ? Library.find(CatalogFunctions.PREFIX + name) : null;
  }

  private static @Nullable String nameOf(SqlCall call) {
    return call.getOperator() instanceof SqlFunction function
            && !(function instanceof Construct)
            && !FunctionCalls.isQualified(function)
        ? function.getName()
        : null;
  }
}
