package io.ringsql.liquibase;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import liquibase.Scope;
import liquibase.changelog.ChangeSet;
import liquibase.util.StandardSqlParser;
import liquibase.util.StringClauses;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a string in dollar quotes as one token. Liquibase's own parser would cut it at a semicolon,
 * and strip from it what looks like a comment.
 */
public final class DollarQuoteParser extends StandardSqlParser {
  /** Matches such a string, or else something in which a dollar starts none. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<quote>\\$(?:[\\p{L}_][\\p{L}\\p{Nd}_]*+)?\\$).*?\\k<quote>"
              + "|'[^']*+'|\"[^\"]*+\"|(?:--|//)[^\\n]*+|/\\*.*?\\*/|[\\p{L}_][\\p{L}\\p{Nd}_$]*+",
          Pattern.DOTALL);

  @Override
  public int getPriority() {
    return Scope.getCurrentScope().getDatabase() instanceof RingLiquibaseDatabase
        ? PRIORITY_SPECIALIZED
        : PRIORITY_NOT_APPLICABLE;
  }

  @Override
  public StringClauses parse(
      String sql, boolean keepsSpace, boolean keepsComments, @Nullable ChangeSet changeSet) {
    StringClauses all = new StringClauses(keepsSpace ? "" : " ");
    int start = 0;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group("quote") != null) {
        append(
            all,
            super.parse(sql.substring(start, token.start()), keepsSpace, keepsComments, changeSet));
        all.append(token.group());
        start = token.end();
      }
    }
    append(all, super.parse(sql.substring(start), keepsSpace, keepsComments, changeSet));
    return all;
  }

  private static void append(StringClauses all, StringClauses part) {
    for (Object token : part.toArray(false)) {
      if (token instanceof StringClauses.LiteralClause literal) {
        all.append(literal);
      } else {
        all.append(token.toString());
      }
    }
  }
}
