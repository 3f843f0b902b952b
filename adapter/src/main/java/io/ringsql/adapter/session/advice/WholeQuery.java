package io.ringsql.adapter.session.advice;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.Analysis;
import io.ringsql.adapter.analyze.QueryReferences;
import io.ringsql.adapter.analyze.ViewText;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.statement.RuleSyntax;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.session.settings.Protocol;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;

/**
 * A query as the definition of a summary that holds its result. Stored rows have no order, so it
 * also selects whatever it sorts by.
 */
record WholeQuery(String text, List<String> labels) {
  /** Returns nothing for a query that gives each row of its tables. */
  static Optional<WholeQuery> of(String written, QueryPlanner queries, ZoneId zone) {
    String text = withKeyspaces(written, queries, zone);
    SqlNode syntax = StatementParser.parseQuery(text);
    Analysis analysis = queries.analyze(syntax);
    if (Trees.nodes(analysis.root().rel).noneMatch(WholeQuery::dropsRows)) {
      return Optional.empty();
    }
    List<String> labels = new ArrayList<>(analysis.rowType().getFieldNames());
    List<Integer> sortFields = analysis.root().collation.getKeys();
    if (syntax instanceof SqlOrderBy ordered
        && ordered.orderList.size() == sortFields.size()
        && (ordered.query instanceof SqlWith with ? with.body : ordered.query)
            instanceof SqlSelect select) {
      StringBuilder added = new StringBuilder();
      for (int i = 0; i < sortFields.size(); i++) {
        if (sortFields.get(i) == labels.size()) {
          SqlParserPos key = withoutDirection(ordered.orderList.get(i)).getParserPosition();
          added.append(", ").append(text, start(key, text), end(key, text));
          labels.add("sort_key");
        }
      }
      int place = end(Iterables.getLast(select.getSelectList()).getParserPosition(), text);
      return Optional.of(
          new WholeQuery(text.substring(0, place) + added + text.substring(place), labels));
    }
    return Optional.of(new WholeQuery(text, labels));
  }

  /** The statement may be run from another keyspace than the query was. */
  private static String withKeyspaces(String text, QueryPlanner queries, ZoneId zone) {
    RuleSyntax query =
        ((SavedQuery.AsView) StatementParser.parse("CREATE VIEW v AS " + text, Protocol.POSTGRES))
            .query();
    QueryReferences references = new QueryReferences();
    Analysis unused = queries.analyze(query.node(), references);
    return new ViewText(query, references, zone).text();
  }

  private static boolean dropsRows(RelNode rel) {
    return rel instanceof Filter
        || rel instanceof Aggregate
        || (rel instanceof Sort sort && sort.fetch != null);
  }

  private static SqlNode withoutDirection(SqlNode key) {
    return key.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
        ? withoutDirection(((SqlCall) key).operand(0))
        : key;
  }

  private static int start(SqlParserPos span, String text) {
    return index(span.getLineNum(), span.getColumnNum(), text);
  }

  private static int end(SqlParserPos span, String text) {
    return index(span.getEndLineNum(), span.getEndColumnNum() + 1, text);
  }

  /** A node that the parser made up has no place, and then spoils a text that is only on trial. */
  private static int index(int line, int column, String text) {
    int index = line < 1 ? 0 : SqlParserUtil.lineColToIndex(text, line, column);
    return Math.max(0, Math.min(index, text.length()));
  }
}
