package io.ringsql.benchmarks.report;

import com.google.common.xml.XmlEscapers;
import java.util.List;

/** An SVG with a bar for each goal. The goals differ widely, so each is scaled to one line. */
final class Chart {
  private static final int WIDTH = 940;
  private static final int MARGIN = 16;
  private static final int TOP = 52;
  private static final int ROW = 22;
  private static final int BAR_LEFT = 440;
  private static final int GOAL_LENGTH = 140;
  private static final int MAX_BAR_IN_GOALS = 2;
  private static final int FIGURES_LEFT = BAR_LEFT + MAX_BAR_IN_GOALS * GOAL_LENGTH + MARGIN;
  private static final int GOALS_LEFT = FIGURES_LEFT + 62;
  private static final String MET = "#2b7bba";
  private static final String MISSED = "#e08214";

  private final StringBuilder shapes = new StringBuilder();
  private int y = TOP;

  private Chart() {}

  static String of(List<BenchmarkResult> results) {
    Chart chart = new Chart();
    String store = "";
    for (BenchmarkResult result : results) {
      if (result.goal() != null) {
        if (!result.store().equals(store)) {
          store = result.store();
          chart.heading(store);
        }
        chart.bar(result, result.goal());
      }
    }
    return chart.finish();
  }

  private void heading(String store) {
    y += ROW + 4;
    text(MARGIN, y, "font-weight='bold'", store);
  }

  private void bar(BenchmarkResult result, RatioGoal goal) {
    y += ROW;
    double attainment = goal.attainment(result.subject(), result.baseline());
    boolean met = goal.isMetBy(result.subject(), result.baseline());
    text(2 * MARGIN, y, "", result.work() + ", against " + result.baseline().name());
    long length = Math.round(GOAL_LENGTH * Math.min(attainment, MAX_BAR_IN_GOALS));
    box(BAR_LEFT, y - 12, length, 15, met ? MET : MISSED);
    text(FIGURES_LEFT, y, "font-weight='bold'", result.ratio());
    text(GOALS_LEFT, y, "fill='#555'", goal.toString());
  }

  private String finish() {
    int goalLine = BAR_LEFT + GOAL_LENGTH;
    text(MARGIN, 28, "font-weight='bold' font-size='16'", "RingSQL against its goals");
    box(BAR_LEFT, 17, 12, 12, MET);
    text(BAR_LEFT + 18, 28, "", "met");
    box(BAR_LEFT + 60, 17, 12, 12, MISSED);
    text(BAR_LEFT + 78, 28, "", "missed");
    box(goalLine, TOP + 8, 1, y - TOP, "#222");
    text(goalLine, TOP, "text-anchor='middle'", "goal");
    text(FIGURES_LEFT - MARGIN, TOP, "text-anchor='end' fill='#555'", "twice or more");
    text(FIGURES_LEFT, TOP, "font-weight='bold'", "ratio");
    text(GOALS_LEFT, TOP, "fill='#555'", "goal");
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$s' height='%2$s' viewBox='0 0 %1$s %2$s'
             font-family='Helvetica, Arial, sans-serif' font-size='13'>
        <rect width='%1$s' height='%2$s' fill='#fff'/>
        %3$s</svg>
        """
        .formatted(WIDTH, y + 2 * MARGIN, shapes);
  }

  private void text(int x, int baseline, String attributes, String words) {
    String escaped = XmlEscapers.xmlContentEscaper().escape(words);
    shapes.append("<text x='%s' y='%s' %s>%s</text>\n".formatted(x, baseline, attributes, escaped));
  }

  private void box(int x, int top, long width, int height, String colour) {
    shapes.append(
        "<rect x='%s' y='%s' width='%s' height='%s' fill='%s'/>\n"
            .formatted(x, top, width, height, colour));
  }
}
