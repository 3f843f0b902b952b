package io.ringsql.adapter.plan.physical;

/** The aggregate functions. Synonyms, such as STRING_AGG and LISTAGG, share one. */
public enum AggregateFunction {
  COUNT,
  SUM,
  /** SUM, but zero for no rows. */
  SUM0,
  AVG,
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  REGR_SXX,
  REGR_SYY,
  CORR,
  REGR_AVGX,
  REGR_AVGY,
  REGR_INTERCEPT,
  REGR_R2,
  REGR_SLOPE,
  REGR_SXY,
  MIN,
  MAX,
  ARG_MIN,
  ARG_MAX,
  ANY_VALUE,
  SINGLE_VALUE,
  MODE,
  MEDIAN,
  PERCENTILE_CONT,
  PERCENTILE_DISC,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  STRING_AGG,
  ARRAY_AGG,
  ARRAY_CONCAT_AGG,
  COLLECT,
  FUSION,
  INTERSECTION,
  JSON_ARRAYAGG,
  JSON_OBJECTAGG;

  /** Says whether its state grows with the rows that it is given. */
  public boolean keepsValues() {
    return switch (this) {
      case MODE,
          MEDIAN,
          PERCENTILE_CONT,
          PERCENTILE_DISC,
          STRING_AGG,
          ARRAY_AGG,
          ARRAY_CONCAT_AGG,
          COLLECT,
          FUSION,
          INTERSECTION,
          JSON_ARRAYAGG,
          JSON_OBJECTAGG ->
          true;
      default -> false;
    };
  }
}
