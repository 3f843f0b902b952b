package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.session.settings.Property;
import java.util.List;

/** SET, RESET or USE. It asks nothing of the store: the session that runs it makes the change. */
public sealed interface SettingCommand extends Command {
  record Change(Property property, String value) implements SettingCommand {}

  record Reset(List<Property> properties) implements SettingCommand {}

  @Override
  default Signature signature() {
    return Signature.NONE;
  }

  @Override
  default boolean mayScan() {
    return false;
  }

  @Override
  default Result execute(Invocation invocation) {
    return new Result.Count(0, List.of());
  }
}
