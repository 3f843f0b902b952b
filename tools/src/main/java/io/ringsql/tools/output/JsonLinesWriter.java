package io.ringsql.tools.output;

import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes JSON Lines: an object on each line, with nothing around them. */
final class JsonLinesWriter implements RowWriter {
  private final JsonObjects objects;
  private final PrintWriter out;

  JsonLinesWriter(List<Heading> headings, PrintWriter out) {
    this.objects = new JsonObjects(headings);
    this.out = out;
  }

  @Override
  public void write(List<@Nullable String> cells) {
    out.println(objects.of(cells));
  }

  @Override
  public void finish() {}
}
