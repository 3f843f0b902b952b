package io.ringsql.samples;

import io.ringsql.driver.columns.Column;
import io.ringsql.driver.columns.ColumnFamilies;
import io.ringsql.driver.columns.ColumnParent;
import io.ringsql.driver.columns.Consistency;
import io.ringsql.driver.columns.SliceRange;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A blog in three column families: written and sliced as columns, then joined in SQL. */
public final class Blog {
  private static final ColumnParent ENTRIES = ColumnParent.of("entries");
  private static final ColumnParent TAGGED = ColumnParent.of("tagged");
  private static final ColumnParent COMMENTS = ColumnParent.of("comments");

  /** Every post has this tag too, so the front page is one slice. */
  private static final String EVERY_POST = "*";

  private static final String NEWEST_POSTS =
      """
      SELECT title.value AS title, COUNT(comments.value) AS comments
      FROM (SELECT name AS posted, value AS slug FROM tagged
            WHERE key = ? ORDER BY name DESC LIMIT 10) AS post
      JOIN entries AS title ON title.key = post.slug AND title.name = 'title'
      LEFT JOIN comments ON comments.key = post.slug AND comments.name = 'comment'
      GROUP BY post.posted, title.value
      ORDER BY post.posted DESC
      """;

  private final Connection connection;
  private final ColumnFamilies writer;
  private final ColumnFamilies reader;

  private Blog(Connection connection) throws SQLException {
    this.connection = connection;
    ColumnFamilies families = connection.unwrap(ColumnFamilies.class);
    this.writer = families.at(Consistency.ZERO);
    this.reader = families.at(Consistency.ONE);
  }

  public static void main(String[] args) throws SQLException {
    run(args.length > 0 ? args[0] : "jdbc:ringsql:embedded:ringsql-data", System.out);
  }

  static void run(String url, PrintStream out) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Blog blog = new Blog(connection);
      blog.define();
      blog.post("rye", Map.of("title", "A rye loaf", "oven", "230 C"), "baking");
      blog.post("ridge", Map.of("title", "Along the ridge", "distance", "14 km"), "walking");
      blog.post("buns", Map.of("title", "Cardamom buns"), "baking");
      blog.comment("rye", "Ines", "ines@example.org", "How long does it keep?");
      blog.comment("rye", "Tom", "tom@example.org", "A week, in a cloth.");

      // Writes at ZERO return at once, but a connection's reads still come after its own writes.
      blog.printSlices(out);
      blog.printNewest("baking", out);
    }
  }

  private void define() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE KEYSPACE blog");
      statement.execute("USE blog");
      statement.execute("CREATE COLUMN FAMILY entries (KEY TEXT, NAME TEXT, VALUE TEXT)");
      statement.execute("CREATE COLUMN FAMILY tagged (KEY TEXT, NAME TIMEUUID, VALUE TEXT)");
      statement.execute(
          "CREATE COLUMN FAMILY comments (KEY TEXT, SUPER TIMEUUID, NAME TEXT, VALUE TEXT)");
    }
  }

  private void post(String slug, Map<String, String> fields, String tag) throws SQLException {
    for (Map.Entry<String, String> field : fields.entrySet()) {
      writer.insert(slug, ENTRIES.column(field.getKey()), field.getValue());
    }
    UUID posted = newTimeUuid();
    for (String key : List.of(tag, EVERY_POST)) {
      writer.insert(key, TAGGED.column(posted), slug);
    }
  }

  private void comment(String slug, String commenter, String email, String text)
      throws SQLException {
    ColumnParent comment = COMMENTS.superColumn(newTimeUuid());
    writer.insert(slug, comment.column("commenter"), commenter);
    writer.insert(slug, comment.column("email"), email);
    writer.insert(slug, comment.column("comment"), text);
  }

  private void printSlices(PrintStream out) throws SQLException {
    List<Object> slugs =
        reader.getSlice(EVERY_POST, TAGGED, SliceRange.last(2)).stream()
            .map(Column::value)
            .toList();
    reader
        .multigetSlice(slugs, ENTRIES, SliceRange.first(100))
        .forEach((slug, fields) -> out.println(slug + ": " + text(fields)));
    out.println("First comment: " + text(reader.getSlice("rye", COMMENTS, SliceRange.first(1))));
  }

  private void printNewest(String tag, PrintStream out) throws SQLException {
    try (PreparedStatement newest = connection.prepareStatement(NEWEST_POSTS)) {
      newest.setString(1, tag);
      try (ResultSet posts = newest.executeQuery()) {
        while (posts.next()) {
          out.println(posts.getString("title") + ", " + posts.getLong("comments") + " comments");
        }
      }
    }
  }

  private UUID newTimeUuid() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet id = statement.executeQuery("SELECT TIMEUUID()")) {
      id.next();
      return id.getObject(1, UUID.class);
    }
  }

  private static List<String> text(List<Column> columns) {
    return columns.stream().map(column -> column.name() + "=" + column.value()).toList();
  }
}
