package io.ringsql.adapter.analyze.algebra;

import io.ringsql.storage.read.Filter.Relation;
import org.apache.calcite.sql.SqlKind;

/** Restates Calcite's comparisons as a store's. */
public final class Relations {
  private Relations() {}

  public static Relation of(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> Relation.EQUAL;
      case NOT_EQUALS -> Relation.NOT_EQUAL;
      case LESS_THAN -> Relation.LESS;
      case LESS_THAN_OR_EQUAL -> Relation.LESS_OR_EQUAL;
      case GREATER_THAN -> Relation.GREATER;
      case GREATER_THAN_OR_EQUAL -> Relation.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException(kind + " is not a comparison");
    };
  }
}
