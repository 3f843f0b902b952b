package io.ringsql.testing.script;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A file of SQL with its answers. It runs in a keyspace of its own, from top to bottom.
 *
 * <pre>
 * # A title starts a section, which is one test on a new connection
 * !with fullScan=warn                  a property of that connection
 * SELECT a, b FROM t WHERE k = ?;      a statement ends with a line that ends with a semicolon
 * !bind int 1 | text a | null          what follows a statement belongs to it
 * &gt; 1 | NULL                           its rows in order, by getString. No such line is no rows
 * </pre>
 *
 * <p>{@link Step} lists the other directives. {@code $keyspace} stands for the keyspace's name.
 */
public record Script(List<Section> sections) {
  /** Statements that share a connection. */
  public record Section(String title, Map<String, String> properties, List<Step> steps) {}

  public static Script read(Path file, String keyspace) throws IOException {
    Deque<String> lines =
        new ArrayDeque<>(Files.readString(file).replace("$keyspace", keyspace).lines().toList());
    int lineCount = lines.size();
    List<Section> sections = new ArrayList<>();
    while (!lines.isEmpty()) {
      String line = lines.remove();
      if (line.startsWith("# ")) {
        sections.add(new Section(line.substring(2), new HashMap<>(), new ArrayList<>()));
      } else if (line.startsWith("!with ")) {
        String[] property = line.substring("!with ".length()).split("=", 2);
        sections.get(sections.size() - 1).properties.put(property[0], property[1]);
      } else if (!line.isBlank()) {
        String place = file.getFileName() + ":" + (lineCount - lines.size());
        sections.get(sections.size() - 1).steps.add(readStep(place, line, lines));
      }
    }
    return new Script(sections);
  }

  private static Step readStep(String place, String firstLine, Deque<String> lines) {
    StringBuilder sql = new StringBuilder(firstLine);
    while (sql.charAt(sql.length() - 1) != ';') {
      sql.append('\n').append(lines.remove());
    }
    List<String> rows = new ArrayList<>();
    Map<String, String> directives = new HashMap<>();
    while (!lines.isEmpty() && lines.element().matches("[>!].*")) {
      String line = lines.remove();
      if (line.startsWith(">")) {
        rows.add(line.substring(1).strip());
      } else {
        String[] words = line.substring(1).split(" ", 2);
        directives.put(words[0], words.length > 1 ? words[1] : "");
      }
    }
    return new Step(place, sql.toString(), rows, directives);
  }
}
