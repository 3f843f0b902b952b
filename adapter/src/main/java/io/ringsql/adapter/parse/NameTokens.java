package io.ringsql.adapter.parse;

import io.ringsql.adapter.parse.generated.RingSqlParserTokenManager;
import io.ringsql.adapter.parse.generated.SimpleCharStream;
import io.ringsql.adapter.parse.generated.Token;
import io.ringsql.adapter.session.settings.Protocol;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A statement's tokens, with some keywords turned into names. CQL reserves fewer words than SQL, so
 * where a statement does not parse, the parser tries again with such a word as a name.
 */
final class NameTokens extends RingSqlParserTokenManager {
  /** How many tokens the parser can take after a name that it has read as a keyword. */
  private static final int REACH = 8;

  /** Where it does not belong, this is a mistake rather than a test of a column. */
  private static final List<Integer> IF_NOT_EXISTS = List.of(IF, NOT, EXISTS);

  private static final Pattern WORD = Pattern.compile("[A-Za-z]\\w*");

  /** After these, a name would be an alias without AS, and a keyword there is a mistake. */
  private static final Set<Integer> ENDS_OF_VALUES =
      Set.of(
          IDENTIFIER,
          QUOTED_IDENTIFIER,
          QUOTED_STRING,
          UNSIGNED_INTEGER_LITERAL,
          DECIMAL_NUMERIC_LITERAL,
          HOOK,
          RPAREN);

  /**
   * The kinds of a keyword and of its neighbours. All its uses between such neighbours are read
   * alike, so that a long statement needs few tries.
   */
  record Context(int before, int keyword, int after) {}

  /** Counts a tab as one column, so that an error's column is a place in its line. */
  private static final class Characters extends SimpleCharStream {
    Characters(String sql) {
      super(new StringReader(sql), 1, 1);
      setTabSize(1);
    }
  }

  private final Set<Context> names;
  private final Supplier<Token> source;

  private final boolean postgres;

  private final List<Token> tokens = new ArrayList<>();
  private final List<Integer> kinds = new ArrayList<>();
  private int taken;

  NameTokens(String sql, Protocol protocol, Set<Context> names) {
    super(new Characters(sql));
    this.names = names;
    this.postgres = protocol == Protocol.POSTGRES;
    this.source = postgres ? new RedundantTokens(super::getNextToken)::next : super::getNextToken;
  }

  @Override
  public Token getNextToken() {
    Token token = token(taken);
    if (!names.isEmpty() && taken > 0 && names.contains(context(taken))) {
      token.kind = IDENTIFIER;
    }
    taken++;
    return token;
  }

  /** Returns how many tokens the parser has looked at. */
  int taken() {
    return taken;
  }

  /** Returns the keywords that could be names and may have stopped the parser, the last first. */
  List<Context> suspects() {
    boolean defines = kinds.get(0) == CREATE || kinds.get(0) == ALTER;
    List<Context> suspects = new ArrayList<>();
    for (int i = taken - 1; i > 0 && i >= taken - REACH; i--) {
      Token token = token(i);
      if (token.kind != IDENTIFIER
          && WORD.matcher(token.image).matches()
          && mayBeName(i)
          && !(i > 1 && kinds.subList(i - 2, i + 1).equals(IF_NOT_EXISTS))
          && (defines || !ENDS_OF_VALUES.contains(token(i - 1).kind))) {
        suspects.add(context(i));
      }
    }
    return suspects;
  }

  /** In PostgreSQL, even a reserved word is a name after AS or a dot. */
  private boolean mayBeName(int index) {
    String word = token(index).image;
    return postgres
        ? !ReservedWords.inCqlAndPostgres(word) || isLabel(index)
        : !ReservedWords.inCql(word);
  }

  /** The SELECT of {@code CREATE VIEW v AS SELECT} is no label. */
  private boolean isLabel(int index) {
    int before = kinds.get(index - 1);
    return before == DOT
        || (before == AS
            && kinds.subList(0, index).stream()
                .anyMatch(kind -> kind == SELECT || kind == RETURNING));
  }

  private Context context(int index) {
    token(index + 1);
    return new Context(kinds.get(index - 1), kinds.get(index), kinds.get(index + 1));
  }

  private Token token(int index) {
    while (tokens.size() <= index) {
      Token next = source.get();
      tokens.add(next);
      kinds.add(next.kind);
    }
    return tokens.get(index);
  }
}
