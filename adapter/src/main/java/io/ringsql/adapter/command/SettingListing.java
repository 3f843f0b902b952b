package io.ringsql.adapter.command;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.ResultColumn;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.settings.Property;
import io.ringsql.adapter.settings.Settings;
import io.ringsql.adapter.statement.SettingSyntax;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** SHOW of one of the session's properties, or of all. */
public final class SettingListing implements Command {
  private final List<ResultColumn> columns;
  private final Function<Settings, Stream<List<String>>> rows;

  private SettingListing(
      List<ResultColumn> columns, Function<Settings, Stream<List<String>>> rows) {
    this.columns = columns;
    this.rows = rows;
  }

  public static Command of(Property property) {
    return new SettingListing(
        TextRows.columns(property.key()),
        settings -> Stream.of(List.of(SettingSyntax.shown(property, settings))));
  }

  public static Command all() {
    return new SettingListing(
        TextRows.columns("name", "setting", "description"),
        settings ->
            Property.ofSession().stream()
                .sorted(Comparator.comparing(Property::key, String.CASE_INSENSITIVE_ORDER))
                .map(
                    property ->
                        List.of(
                            property.key(),
                            SettingSyntax.shown(property, settings),
                            property.description())));
  }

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
    Stream<List<String>> all = rows.apply(invocation.settings());
    return TextRows.result(columns, all.limit(invocation.maxRows()), invocation);
  }
}
