package io.ringsql.server.command;

import io.ringsql.adapter.session.settings.Names;
import io.ringsql.storage.error.SqlState;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table as the command line names it. Names fold to lower case unless they are quoted. */
record TableArgument(String keyspace, String name) {
  private static final String NAME = "\"(?:[^\"]|\"\")++\"|[^\".]++";
  private static final Pattern TABLE = Pattern.compile("(?:(" + NAME + ")\\.)?(" + NAME + ")");

  /** Reads {@code [keyspace.]table}. */
  static TableArgument parse(String text, @Nullable String keyspaceInUse) {
    Matcher parts = TABLE.matcher(text);
    if (!parts.matches()) {
      throw SqlState.NO_SUCH_TABLE.error(
          "'%s' is not a table's name: write TABLE or KEYSPACE.TABLE", text);
    }
    String keyspace = parts.group(1) == null ? keyspaceInUse : Names.fold(parts.group(1));
    if (keyspace == null) {
      throw SqlState.NO_SUCH_KEYSPACE.error("No keyspace is in use: write KEYSPACE.%s", text);
    }
    return new TableArgument(keyspace, Names.fold(parts.group(2)));
  }
}
