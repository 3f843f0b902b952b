package io.ringsql.adapter.parse;

import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.ALTER;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.AS;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.COLLATE;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.CREATE;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.DOT;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.EOF;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.IDENTIFIER;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.INFIX_CAST;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.INTO;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.LPAREN;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.QUOTED_IDENTIFIER;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.QUOTED_STRING;
import static io.ringsql.adapter.parse.generated.RingSqlParserConstants.SELECT;

import io.ringsql.adapter.parse.generated.Token;
import io.ringsql.adapter.parse.syntax.PostgresSyntax;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Leaves out of a statement what PostgreSQL's clients write and has only one meaning here: the
 * database before a keyspace, {@code pg_catalog} before a function or a type, and a collation that
 * orders by code point. So each form of the grammar also takes its qualified spelling.
 */
final class RedundantTokens {
  private static final Set<String> COLLATIONS =
      Set.of("default", "C", "POSIX", "ucs_basic", "C.UTF-8", "C.utf8");

  private final Supplier<Token> source;
  private final List<Token> ahead = new ArrayList<>();
  private int previous = EOF;

  /** In DDL, a name before a bracket is that of a table, until a query starts. */
  private boolean inDefinition;

  private boolean afterBracket;

  RedundantTokens(Supplier<Token> source) {
    this.source = source;
  }

  Token next() {
    for (int count = redundant(); count > 0; count = redundant()) {
      ahead.subList(0, count).clear();
    }
    Token token = ahead.remove(0);
    inDefinition =
        previous == EOF
            ? token.kind == CREATE || token.kind == ALTER
            : inDefinition && token.kind != SELECT;
    afterBracket |= token.kind == LPAREN;
    previous = token.kind;
    return token;
  }

  /** Returns how many of the next tokens to leave out. */
  private int redundant() {
    if (peek(0).kind == COLLATE) {
      int name = qualifies(1, "pg_catalog") ? 3 : 1;
      if (COLLATIONS.contains(nameAt(name))) {
        return name + 1;
      } else if (peek(name).kind == QUOTED_IDENTIFIER) {
        throw SqlState.UNSUPPORTED.error(
            "COLLATE %s is not supported, since text always sorts by code point, as with \"C\"",
            ValueText.excerpt(nameAt(name)));
      }
      return 0;
    }
    boolean isRedundant =
        previous != DOT
            && ((qualifies(0, "ringsql") && peek(3).kind == DOT)
                || (qualifies(0, "pg_catalog")
                    && (previous == INFIX_CAST
                        || previous == AS
                        || isFunction()
                        || isColumnType()
                        || peek(3).kind == QUOTED_STRING))
                || (qualifies(0, "information_schema")
                    && nameAt(2).startsWith("_pg_")
                    && isFunction()));
    return isRedundant ? 2 : 0;
  }

  private boolean isFunction() {
    return peek(3).kind == LPAREN && previous != INTO && !inDefinition;
  }

  /** The name of a table or the like comes after a keyword, and before any bracket. */
  private boolean isColumnType() {
    return inDefinition
        && (afterBracket || previous == IDENTIFIER || previous == QUOTED_IDENTIFIER)
        && PostgresSyntax.isTypeName(nameAt(2));
  }

  private boolean qualifies(int place, String name) {
    return nameAt(place).equals(name) && peek(place + 1).kind == DOT;
  }

  private String nameAt(int place) {
    return Names.fold(peek(place).image);
  }

  private Token peek(int place) {
    while (ahead.size() <= place) {
      ahead.add(source.get());
    }
    return ahead.get(place);
  }
}
