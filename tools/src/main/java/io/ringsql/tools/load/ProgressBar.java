package io.ringsql.tools.load;

import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** One line at a terminal, drawn again as rows go by. */
public final class ProgressBar {
  private static final int WIDTH = 30;
  private static final int ROWS_A_STEP = 20_000;

  private final PrintWriter terminal;
  private final boolean visible;
  private long drawnAt;
  private int drawnLength;

  ProgressBar(PrintWriter terminal, boolean visible) {
    this.terminal = terminal;
    this.visible = visible;
  }

  /** Shows how far a phase has got. A fraction that is NaN is unknown. */
  public void show(String phase, long rows, DoubleSupplier fraction) {
    if (!visible || Math.abs(rows - drawnAt) < ROWS_A_STEP) {
      return;
    }
    drawnAt = rows;
    double done = Math.min(fraction.getAsDouble(), 1);
    String bar =
        Double.isNaN(done)
            ? ""
            : String.format(
                Locale.ROOT,
                "[%-" + WIDTH + "s] %3.0f%% ",
                "#".repeat((int) (done * WIDTH)),
                100 * done);
    draw(String.format(Locale.ROOT, "%-8s %s%s", phase, bar, Console.rows(rows)));
  }

  /** Leaves the line empty for whatever is printed next. */
  public void clear() {
    if (drawnLength > 0) {
      draw("");
    }
  }

  private void draw(String line) {
    terminal.print(line + " ".repeat(Math.max(0, drawnLength - line.length())) + "\r");
    terminal.flush();
    drawnLength = line.length();
  }
}
