package io.ringsql.adapter.parse;

import io.ringsql.adapter.parse.statement.Constraint;
import io.ringsql.adapter.parse.statement.SummarySyntax;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How statements start that are right in other databases, and so are no syntax errors. */
final class UnsupportedForms {
  private record Form(Pattern start, String advice) {
    Form(String start, String advice) {
      this(Pattern.compile("(?i)\\s*(" + start.replace(" ", "\\s+") + ")\\b"), advice);
    }
  }

  private static final String DEFINE = "(CREATE( OR REPLACE)?|ALTER|DROP) ";

  private static final List<Form> FORMS =
      List.of(
          new Form(
              "MERGE|UPSERT",
              "Write INSERT, which overwrites a row that exists, or INSERT ... ON CONFLICT"),
          new Form(
              "(PREPARE TRANSACTION|(COMMIT|ROLLBACK) PREPARED)",
              "A transaction commits in one phase, by COMMIT"),
          new Form("LOCK", "Read the rows with SELECT ... FOR UPDATE"),
          new Form(
              "CALL|" + DEFINE + "(FUNCTION|AGGREGATE|PROCEDURE)|DESC(RIBE)? (FUNCTION|AGGREGATE)",
              "Write the expression in the query, with the built-in functions"),
          new Form(DEFINE + "TRIGGER", "Make its writes yourself, in one transaction"),
          new Form(
              "GRANT|REVOKE|LIST (ROLES|USERS|ALL|PERMISSIONS)|" + DEFINE + "(ROLE|USER)",
              "Add users and give rights with the command 'ringsql user', or on Cassandra in cqlsh"),
          new Form("CREATE (TEMP|TEMPORARY|UNLOGGED) SEQUENCE", "Write CREATE SEQUENCE"),
          new Form(
              "ALTER VIEW", "Write CREATE OR REPLACE VIEW, or drop the view and create another"),
          new Form(
              "CREATE( OR REPLACE)? (TEMP|TEMPORARY|RECURSIVE) VIEW",
              "Write CREATE VIEW, whose query may start with WITH RECURSIVE"),
          new Form(
              "CREATE OR REPLACE MATERIALIZED VIEW",
              "Drop the materialized view, and create it again"),
          new Form(
              "ALTER MATERIALIZED VIEW",
              "It takes only WITH and options. For any other change, drop it and create it again"),
          new Form("CREATE UNIQUE INDEX", Constraint.UNIQUE_ADVICE),
          new Form(
              "DESC(RIBE)? (FULL|ONLY)",
              "Write DESCRIBE SCHEMA, or DESCRIBE KEYSPACE and its name"),
          new Form(
              "COPY",
              "It needs a client of the PostgreSQL port. Use the command 'ringsql import' or 'ringsql export'"),
          new Form("SOURCE", "Run the file with 'ringsql sql -f'"),
          new Form("CONSISTENCY", "Write SET consistency = level"),
          new Form("ALTER INDEX", "Write DROP INDEX, then CREATE INDEX"),
          new Form("CREATE SEARCH INDEX", "Write CREATE INDEX for each column"),
          new Form("ALTER KEYSPACE", "It takes only WITH replication = {...}"));

  private static final Pattern CREATE_VIEW =
      Pattern.compile("(?is)\\s*CREATE\\s+MATERIALIZED\\s+VIEW\\b");

  private static final Pattern INNER_LOCK =
      Pattern.compile("(?i)\\bFOR\\s+(NO\\s+KEY\\s+|KEY\\s+)?(UPDATE|SHARE)\\b[\\w\\s,]*\\)");
  private static final Pattern WRITE_IN_WITH =
      Pattern.compile("(?is)\\s*WITH\\b.*?\\bAS\\s*\\(\\s*(INSERT|UPDATE|DELETE)\\b");

  private static final Pattern TABLE_FROM_ANOTHER =
      Pattern.compile("(?i)\\s*CREATE\\s+TABLE\\s[^(]*\\(\\s*LIKE\\s");

  private UnsupportedForms() {}

  /** Returns the refusal of a statement that did not parse, if it has one of these forms. */
  static Optional<RingSqlException> refusal(String sql, String syntaxError) {
    if (CREATE_VIEW.matcher(sql).lookingAt() && SummarySyntax.hasKeyAfterQuery(sql)) {
      return Optional.of(
          SqlState.UNSUPPORTED.error(
              "%s. With its key last, the only form is CREATE MATERIALIZED VIEW v AS SELECT columns FROM table"
                  + " WHERE k IS NOT NULL AND ... PRIMARY KEY (k, ...). For a summary of any query, put the key before AS",
              syntaxError));
    }
    if (INNER_LOCK.matcher(sql).find()) {
      return Optional.of(
          SqlState.UNSUPPORTED.error(
              "%s. FOR UPDATE is not supported in a subquery. Write it at the end of a SELECT",
              syntaxError));
    }
    if (WRITE_IN_WITH.matcher(sql).lookingAt()) {
      return Optional.of(
          SqlState.UNSUPPORTED.error(
              "WITH holds only queries. Run each write as a statement of its own, in one transaction"));
    }
    if (TABLE_FROM_ANOTHER.matcher(sql).lookingAt()) {
      return Optional.of(
          SqlState.UNSUPPORTED.error(
              "CREATE TABLE takes no LIKE. List its columns, as SHOW CREATE TABLE does, and fill it with INSERT ... SELECT"));
    }
    for (Form form : FORMS) {
      Matcher start = form.start().matcher(sql);
      if (start.lookingAt()) {
        return Optional.of(
            SqlState.UNSUPPORTED.error(
                "%s is not supported. %s", start.group(1).toUpperCase(Locale.ROOT), form.advice()));
      }
    }
    return Optional.empty();
  }
}
