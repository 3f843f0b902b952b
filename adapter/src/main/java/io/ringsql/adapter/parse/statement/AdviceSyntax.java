package io.ringsql.adapter.parse.statement;

import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** {@code EXPLAIN ADVICE}. */
public sealed interface AdviceSyntax extends SqlStatement {
  record ForQuery(RuleSyntax query) implements AdviceSyntax {}

  /** Each of {@code texts} is a literal or a parameter that holds a statement. */
  record ForTexts(List<SqlNode> texts) implements AdviceSyntax {}
}
