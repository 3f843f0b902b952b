package io.ringsql.adapter.parse.shape;

/**
 * What PostgreSQL calls a statement when it has run, going by its first words.
 *
 * @param words such as SELECT or CREATE TABLE. They are empty for an empty statement
 */
public record CommandTag(String words) {
  public static CommandTag of(String sql) {
    Words words = new Words(sql);
    boolean skipped = true;
    while (skipped) {
      skipped = words.take('(') || words.take(';');
    }
    String verb = words.word();
    words.next();
    return new CommandTag(
        switch (verb) {
          case "WITH" -> verbAfterWith(words);
          case "VALUES", "TABLE", "DESCRIBE", "DESC" -> "SELECT";
          case "CREATE", "ALTER", "DROP" -> verb + " " + object(words);
          case "BEGIN" ->
              words.take("BATCH", "LOGGED", "UNLOGGED", "COUNTER") ? "APPLY BATCH" : verb;
          case "START" -> "START TRANSACTION";
          case "END" -> "COMMIT";
          case "ABORT" -> "ROLLBACK";
          case "USE" -> "SET";
          case "TRUNCATE" -> "TRUNCATE TABLE";
          case "REFRESH" -> "REFRESH MATERIALIZED VIEW";
          case "DECLARE" -> "DECLARE CURSOR";
          case "CLOSE" -> words.take("ALL") ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
          case "DEALLOCATE" -> {
            words.take("PREPARE");
            yield words.take("ALL") ? "DEALLOCATE ALL" : verb;
          }
          case "DISCARD" -> verb + " " + words.word().replace("TEMPORARY", "TEMP");
          default -> verb;
        });
  }

  /** Returns the tag of a statement that returned or changed so many rows. */
  public String text(long rows) {
    return switch (words) {
      // The zero was once the new row's OID.
      case "INSERT" -> "INSERT 0 " + rows;
      case "SELECT", "UPDATE", "DELETE", "FETCH", "MOVE", "COPY", "APPLY BATCH" ->
          words + " " + rows;
      case "CREATE TABLE", "CREATE MATERIALIZED VIEW" -> rows > 0 ? "SELECT " + rows : words;
      default -> words;
    };
  }

  private static String verbAfterWith(Words words) {
    int depth = 0;
    for (boolean afterList = false; !words.atEnd(); words.next()) {
      String word = words.word();
      if (afterList && word.matches("SELECT|INSERT|UPDATE|DELETE")) {
        return word;
      }
      depth += words.depthChange();
      afterList = depth == 0 && words.depthChange() < 0;
    }
    return "SELECT";
  }

  private static String object(Words words) {
    if (words.take("OR")) {
      words.take("REPLACE");
    }
    words.take("UNIQUE", "CUSTOM", "SUPER");
    return switch (words.word()) {
      case "MATERIALIZED" -> "MATERIALIZED VIEW";
      case "COLUMN", "COLUMNFAMILY" -> "TABLE";
      default -> words.word();
    };
  }
}
