package io.ringsql.driver.meta;

import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.driver.link.Limits;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement as Avatica's protocol drives it: described by a signature, and read in frames. */
final class FramedStatement {
  private final StatementLink statement;

  private final FrameLimit frameLimit;
  private String sql = "";
  private Limits limits = Limits.NONE;
  private @Nullable FrameReader frames;

  FramedStatement(StatementLink statement, FrameLimit frameLimit) {
    this.statement = statement;
    this.frameLimit = frameLimit;
  }

  StatementLink link() {
    return statement;
  }

  synchronized Meta.Signature prepare(String text, long maxRows) {
    load(text, maxRows);
    Signature signature = statement.describe();
    return WireValues.signature(sql, signature.parameters(), signature.columns());
  }

  synchronized Meta.ExecuteResult execute(
      Meta.StatementHandle handle, String text, long maxRows, int firstFrameRows) {
    load(text, maxRows);
    return execute(handle, List.of(), firstFrameRows);
  }

  synchronized Meta.ExecuteResult execute(
      Meta.StatementHandle handle, List<@Nullable Object> arguments, int firstFrameRows) {
    frames = null;
    Result result = statement.execute(arguments, limits);
    Meta.MetaResultSet outcome;
    if (result instanceof Result.Rows rows) {
      frames = new FrameReader(rows.cursor(), rows.columns(), frameLimit);
      Meta.Signature signature = WireValues.signature(sql, List.of(), rows.columns());
      outcome =
          Meta.MetaResultSet.create(
              handle.connectionId, handle.id, false, signature, fetch(0, firstFrameRows));
    } else {
      outcome =
          Meta.MetaResultSet.count(handle.connectionId, handle.id, ((Result.Count) result).count());
    }
    return new Meta.ExecuteResult(List.of(outcome));
  }

  synchronized Meta.Frame fetch(long offset, int frameRows) {
    if (frames == null) {
      throw SqlState.INVALID_CURSOR_STATE.error("The statement has no open result");
    }
    return frames.read(offset, frameRows);
  }

  /** Clients spell "no limit" as -1 or as 0. */
  private void load(String text, long maxRows) {
    statement.prepare(text);
    sql = text;
    limits = new Limits(Math.max(maxRows, 0), 0, 0, 0);
  }
}
