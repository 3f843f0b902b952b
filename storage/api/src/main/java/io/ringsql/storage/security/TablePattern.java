package io.ringsql.storage.security;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a table, view, summary or sequence. A part that is null stands for any name. */
public record TablePattern(@Nullable String keyspace, @Nullable String name) {
  private static final String PART = "\\*|\"(?:[^\"\\p{Cc}]|\"\")++\"|[\\p{L}\\p{N}_$]++";

  /** Matches one pattern, and has a group for each part. */
  static final String FORM = "(" + PART + ")\\.(" + PART + ")";

  private static final Pattern ITEM = Pattern.compile("\\s*" + FORM + "\\s*(?:,|\\z)");

  /** Reads a list such as {@code air.notes,dim.*}. Names fold to lower case unless quoted. */
  public static List<TablePattern> parse(String list) {
    List<TablePattern> patterns = new ArrayList<>();
    Matcher item = ITEM.matcher(list);
    for (int start = 0; start < list.length(); start = item.end()) {
      if (!item.region(start, list.length()).lookingAt()
          || (item.group(1).equals("*") && !item.group(2).equals("*"))) {
        throw SqlState.INVALID_ARGUMENT.error(
            "'%s' is not a list of KEYSPACE.TABLE, KEYSPACE.* or *.*", list);
      }
      patterns.add(new TablePattern(nameIn(item.group(1)), nameIn(item.group(2))));
    }
    return patterns;
  }

  /** Returns the text that {@link #parse} reads as this. */
  String text() {
    return textOf(keyspace) + "." + textOf(name);
  }

  private static @Nullable String nameIn(String part) {
    if (part.startsWith("\"")) {
      return part.substring(1, part.length() - 1).replace("\"\"", "\"");
    }
    return part.equals("*") ? null : part.toLowerCase(Locale.ROOT);
  }

  private static String textOf(@Nullable String part) {
    if (part == null) {
      return "*";
    }
    return part.matches("[a-z_][a-z0-9_]*") ? part : Identifiers.quote(part);
  }
}
