package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.session.settings.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SET, RESET or USE. It asks nothing of the store: the session that runs it makes the change. */
public sealed interface SettingCommand extends Command {
  record Change(Property property, String value) implements SettingCommand {}

  record Reset(List<Property> properties) implements SettingCommand {}

  /** Sets what PostgreSQL calls a parameter, or with no value resets it. */
  record Parameter(String name, @Nullable String value) implements SettingCommand {}

  record Local(SettingCommand change) implements SettingCommand {}

  record ResetAll() implements SettingCommand {}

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
