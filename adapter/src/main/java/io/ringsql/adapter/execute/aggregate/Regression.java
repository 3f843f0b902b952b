package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/** The least-squares line through pairs of numbers, from deviations as in {@link Moments}. */
final class Regression implements MergingAccumulator {

  private final AggregateFunction statistic;
  private final int yColumn;
  private final int xColumn;
  private long count;
  private double xMean;
  private double yMean;
  private double xSquares;
  private double ySquares;
  private double products;
  private boolean sawNonFinite;

  Regression(AggregateFunction statistic, int yColumn, int xColumn) {
    this.statistic = statistic;
    this.yColumn = yColumn;
    this.xColumn = xColumn;
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (row[yColumn] instanceof Number y && row[xColumn] instanceof Number x) {
      sawNonFinite |= !Double.isFinite(x.doubleValue()) || !Double.isFinite(y.doubleValue());
      moveMeans(1, x.doubleValue(), y.doubleValue());
    }
  }

  @Override
  public void merge(MergingAccumulator later) {
    Regression other = (Regression) later;
    if (other.count > 0) {
      sawNonFinite |= other.sawNonFinite;
      xSquares += other.xSquares;
      ySquares += other.ySquares;
      products += other.products;
      moveMeans(other.count, other.xMean, other.yMean);
    }
  }

  private void moveMeans(long moreRows, double x, double y) {
    double share = (double) moreRows / (count + moreRows);
    double xShift = x - xMean;
    double yShift = y - yMean;
    xSquares += count * share * xShift * xShift;
    ySquares += count * share * yShift * yShift;
    products += count * share * xShift * yShift;
    xMean += xShift * share;
    yMean += yShift * share;
    count += moreRows;
  }

  @Override
  public @Nullable Object result() {
    if (count == 0) {
      return null;
    }
    if (!sawNonFinite && !Double.isFinite(xSquares + ySquares)) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error("%s is out of range for DOUBLE", statistic);
    }
    boolean isVertical = xSquares == 0;
    return switch (statistic) {
      case REGR_AVGX -> xMean;
      case REGR_AVGY -> yMean;
      case REGR_SXY -> products;
      case REGR_SLOPE -> isVertical ? null : products / xSquares;
      case REGR_INTERCEPT -> isVertical ? null : yMean - xMean * (products / xSquares);
      case REGR_R2 -> isVertical ? null : ySquares == 0 ? 1 : explainedShare();
      case CORR ->
          isVertical || ySquares == 0 ? null : Math.signum(products) * Math.sqrt(explainedShare());
      default -> throw new IllegalStateException(statistic + " is no regression");
    };
  }

  private double explainedShare() {
    return Math.min(1, (products / xSquares) * (products / ySquares));
  }
}
