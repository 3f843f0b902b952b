package io.ringsql.tools.output;

import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an array of objects, one on each line. */
final class JsonWriter implements RowWriter {
  private final JsonObjects objects;
  private final PrintWriter out;
  private boolean empty = true;

  JsonWriter(List<Heading> headings, PrintWriter out) {
    this.objects = new JsonObjects(headings);
    this.out = out;
  }

  @Override
  public void write(List<@Nullable String> cells) {
    out.println(empty ? "[" : ",");
    out.print("  " + objects.of(cells));
    empty = false;
  }

  @Override
  public void finish() {
    out.println(empty ? "[]" : System.lineSeparator() + "]");
  }
}
