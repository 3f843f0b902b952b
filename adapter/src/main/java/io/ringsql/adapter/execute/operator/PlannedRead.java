package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.execute.Execution;

/** A {@link TableRead} in a plan that is ready to run. */
public interface PlannedRead {
  TableRead read();

  /**
   * Says whether this execution's arguments leave it a pass over the table, whatever it is given.
   */
  boolean lacksKey(Execution execution);
}
