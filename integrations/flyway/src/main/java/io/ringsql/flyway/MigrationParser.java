package io.ringsql.flyway;

import io.ringsql.connections.StrictWrites;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;
import org.flywaydb.core.internal.jdbc.Results;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParserContext;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.flywaydb.core.internal.parser.PeekingReader;
import org.flywaydb.core.internal.parser.Recorder;
import org.flywaydb.core.internal.parser.StatementType;
import org.flywaydb.core.internal.parser.Token;
import org.flywaydb.core.internal.parser.TokenType;
import org.flywaydb.core.internal.sqlscript.Delimiter;
import org.flywaydb.core.internal.sqlscript.ParsedSqlStatement;
import org.flywaydb.core.internal.sqlscript.SqlScriptExecutor;

/** Splits a script into statements. It knows batches, dollar quotes and CQL's comments. */
final class MigrationParser extends Parser {
  private static final int PEEK_DEPTH = 3;

  private static final Pattern BATCH_START = Pattern.compile("BEGIN( UNLOGGED| COUNTER)? BATCH");

  MigrationParser(Configuration configuration, ParsingContext context) {
    super(configuration, context, PEEK_DEPTH);
  }

  @Override
  protected void adjustBlockDepth(
      ParserContext context, List<Token> tokens, Token keyword, PeekingReader reader) {
    if (!keyword.getText().equals("BATCH")) {
      return;
    }
    if (context.getBlockDepth() > 0) {
      if (lastTokenIs(tokens, 0, "APPLY")) {
        context.decreaseBlockDepth();
      }
    } else if (doTokensMatchPattern(tokens, keyword, BATCH_START)) {
      context.increaseBlockDepth("BATCH");
    }
  }

  @Override
  protected boolean isSingleLineComment(String peek, ParserContext context, int column) {
    return peek.startsWith("--") || peek.startsWith("//");
  }

  @Override
  protected boolean isAlternativeStringLiteral(String peek) {
    return peek.startsWith("$");
  }

  @Override
  protected Token handleAlternativeStringLiteral(
      PeekingReader reader, ParserContext context, int position, int line, int column)
      throws IOException {
    reader.swallow();
    StringBuilder opening = new StringBuilder("$");
    while (reader.peekKeywordPart(context) && !reader.peek('$')) {
      opening.append((char) reader.read());
    }
    if (!reader.peek('$')) {
      String text = opening.toString();
      return new Token(
          TokenType.SYMBOL, position, line, column, text, text, context.getParensDepth());
    }
    String quote = opening.append((char) reader.read()).toString();
    reader.swallowUntilExcluding(quote);
    reader.swallow(quote.length());
    return new Token(
        TokenType.STRING, position, line, column, null, null, context.getParensDepth());
  }

  /** Each statement first checks the lock, since DDL cannot be a part of a conditional commit. */
  @Override
  protected ParsedSqlStatement createStatement(
      PeekingReader reader,
      Recorder recorder,
      int position,
      int line,
      int column,
      int codePosition,
      int codeLine,
      int codeColumn,
      StatementType type,
      boolean transactional,
      Delimiter delimiter,
      String sql,
      List<Token> tokens,
      boolean batchable) {
    String opening =
        tokens.stream()
            .filter(token -> token.getType() == TokenType.KEYWORD)
            .limit(3)
            .map(Token::getText)
            .collect(Collectors.joining(" "));
    boolean batch = BATCH_START.matcher(opening).lookingAt();
    return new ParsedSqlStatement(
        position, line, column, sql, delimiter, transactional, batchable) {
      @Override
      public Results execute(
          JdbcTemplate template, SqlScriptExecutor executor, Configuration settings) {
        try {
          FlywayConnection.verifyLock(template.getConnection());
          try (StrictWrites.Suspension unused =
              batch ? StrictWrites.suspend(template.getConnection()) : null) {
            return super.execute(template, executor, settings);
          }
        } catch (SQLException e) {
          throw new FlywaySqlException("Unable to go on with the migration", e);
        }
      }
    };
  }
}
