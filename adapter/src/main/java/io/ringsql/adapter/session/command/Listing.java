package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.plan.physical.Signature;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** SHOW or DESCRIBE: a few rows of text that come from no table. */
record Listing(List<ResultColumn> columns, Function<Invocation, Stream<List<String>>> rows)
    implements Command {
  @Override
  public Signature signature() {
    return new Signature(List.of(), columns);
  }

  @Override
  public boolean mayScan() {
    return false;
  }

  @Override
  public Result execute(Invocation invocation) {
    return TextResult.result(
        columns, rows.apply(invocation).limit(invocation.maxRows()), invocation);
  }
}
