package io.ringsql.adapter.parse;

import com.google.common.collect.Sets;
import io.ringsql.adapter.parse.generated.ParseException;
import io.ringsql.adapter.parse.generated.RingSqlParser;
import io.ringsql.adapter.parse.generated.RingSqlParserConstants;
import io.ringsql.adapter.parse.generated.Token;
import io.ringsql.adapter.parse.generated.TokenMgrError;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.syntax.RingConformance;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Parses one statement, and words what is wrong with it. */
public final class StatementParser {
  private static final int MAX_NAME_LENGTH = 1024;
  private static final int MAX_ALTERNATIVES_SHOWN = 13;
  private static final int MAX_TOKEN_SHOWN = 40;

  private StatementParser() {}

  public static SqlStatement parse(String sql) {
    return parse(sql, Protocol.JDBC);
  }

  public static SqlStatement parse(String sql, Protocol protocol) {
    if (sql.isBlank()) {
      throw SqlState.SYNTAX_ERROR.error("The statement is empty");
    }
    try {
      Attempt attempt = Attempt.of(sql, protocol, Set.of());
      while (attempt.statement() == null) {
        Optional<Attempt> further = attempt.withAnotherName(sql, protocol);
        if (further.isEmpty()) {
          return parseOrExplain(sql, protocol, attempt.names());
        }
        attempt = further.get();
      }
      return attempt.statement();
    } catch (CalciteException | TokenMgrError e) {
      throw SqlState.SYNTAX_ERROR.error(e, "Syntax error: %s", e.getMessage());
    }
  }

  private static SqlStatement parseOrExplain(
      String sql, Protocol protocol, Set<NameTokens.Context> names) {
    try {
      return parser(sql, protocol, new NameTokens(sql, protocol, names), true).RingStatementEof();
    } catch (ParseException e) {
      RingSqlException problem = describe(e);
      throw UnsupportedForms.refusal(sql, problem.getMessage()).orElse(problem);
    }
  }

  /** One run of the parser, which reads the keywords in some contexts as names. */
  private record Attempt(
      Set<NameTokens.Context> names, NameTokens tokens, @Nullable SqlStatement statement) {
    static Attempt of(String sql, Protocol protocol, Set<NameTokens.Context> names) {
      NameTokens tokens = new NameTokens(sql, protocol, names);
      try {
        return new Attempt(names, tokens, parser(sql, protocol, tokens, false).RingStatementEof());
      } catch (ParseException | CalciteException e) {
        return new Attempt(names, tokens, null);
      }
    }

    /** Returns an attempt that gets further than this one, if there is one. */
    Optional<Attempt> withAnotherName(String sql, Protocol protocol) {
      return tokens.suspects().stream()
          .map(suspect -> of(sql, protocol, Sets.union(names, Set.of(suspect)).immutableCopy()))
          .filter(next -> next.statement != null || next.tokens.taken() > tokens.taken())
          .findFirst();
    }
  }

  /** Finding what the parser expected is slow, so it is done only if {@code explains}. */
  private static RingSqlParser parser(
      String sql, Protocol protocol, NameTokens tokens, boolean explains) {
    RingSqlParser parser =
        new RingSqlParser(tokens) {
          @Override
          protected SqlParserPos getPos() throws ParseException {
            PlanningThread.checkpoint();
            return super.getPos();
          }

          @Override
          public ParseException generateParseException() {
            return explains ? super.generateParseException() : new ParseException();
          }
        };
    parser.setOriginalSql(sql);
    parser.postgres = protocol == Protocol.POSTGRES;

    parser.setQuotedCasing(Casing.UNCHANGED);
    parser.setUnquotedCasing(Casing.TO_LOWER);
    parser.setIdentifierMaxLength(MAX_NAME_LENGTH);
    parser.setConformance(RingConformance.INSTANCE);
    parser.switchTo(SqlAbstractParserImpl.LexicalState.DQID);
    return parser;
  }

  /** Parses a query that is saved or made here, and so may have the forms of any protocol. */
  public static SqlNode parseQuery(String sql) {
    if (parse(sql, Protocol.POSTGRES) instanceof SqlStatement.Query query) {
      return query.query();
    }
    throw SqlState.NOT_A_QUERY.error("The statement is not a query");
  }

  private static RingSqlException describe(ParseException error) {
    if (error.currentToken == null) {
      return SqlState.SYNTAX_ERROR.error(error, "Syntax error: %s", error.getMessage());
    }
    Token first = error.currentToken.next;
    if (error.currentToken.image == null && first.kind == RingSqlParserConstants.IDENTIFIER) {
      return errorAt(first, ", which starts no statement", error);
    }
    // With lookahead, the parser stops some tokens before the one that fits nothing.
    Token found = first;
    int mostMatched = 0;
    Set<String> expected = new TreeSet<>();
    for (int[] sequence : error.expectedTokenSequences) {
      Token token = first;
      int matched = 0;
      while (matched < sequence.length - 1
          && token.kind == sequence[matched]
          && token.next != null) {
        token = token.next;
        matched++;
      }
      if (matched > mostMatched) {
        found = token;
        mostMatched = matched;
        expected.clear();
      }
      if (matched == mostMatched) {
        expected.add(error.tokenImage[sequence[matched]]);
      }
    }
    return errorAt(found, advice(found, expected), error);
  }

  private static RingSqlException errorAt(Token token, String advice, ParseException cause) {
    // The end has the place of the last character.
    int column = token.beginColumn + (token.kind == RingSqlParserConstants.EOF ? 1 : 0);
    return SqlState.SYNTAX_ERROR
        .error(cause, "Syntax error at %s%s", place(token), advice)
        .at(token.beginLine, column);
  }

  private static String place(Token token) {
    if (token.kind == RingSqlParserConstants.EOF) {
      return "the end of the statement";
    }
    String shown = token.image.substring(0, Math.min(token.image.length(), MAX_TOKEN_SHOWN));
    return "line " + token.beginLine + ", column " + token.beginColumn + ", near " + shown;
  }

  private static String advice(Token found, Set<String> expected) {
    if (found.kind == RingSqlParserConstants.COLON && expected.contains("\"?\"")) {
      return ". Parameters have no names: write ? for each";
    } else if (found.kind == RingSqlParserConstants.DOUBLE_PERIOD) {
      return ". A collection cannot be sliced: select all of it, or filter its elements with UNNEST";
    }
    if (expected.contains("<IDENTIFIER>") && ReservedWords.inSql(found.image)) {
      return ". If that is a name, put it in double quotes: it is a reserved word";
    }
    if (expected.isEmpty() || expected.size() > MAX_ALTERNATIVES_SHOWN) {
      return "";
    }
    return ". Expected " + String.join(" or ", expected).replace("<EOF>", "the end");
  }
}
