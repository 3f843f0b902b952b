package io.ringsql.adapter.command;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import java.util.List;

/** USE. It asks nothing of the store: the session that runs it moves to the keyspace. */
public record UseCommand(String keyspace) implements Command {
  @Override
  public Signature signature() {
    return Signature.NONE;
  }

  @Override
  public Result execute(Invocation invocation) {
    return new Result.Count(0, List.of());
  }
}
