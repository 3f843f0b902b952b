package io.ringsql.adapter.session.command;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.session.settings.PostgresParameter;
import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.session.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** SHOW of one of the session's properties, or of all. */
public final class SettingListing {
  private SettingListing() {}

  public static Command of(Property property) {
    return new Listing(
        TextResult.columns(property.key()),
        invocation -> Stream.of(List.of(invocation.settings().shown(property))));
  }

  public static Command ofParameter(String name) {
    return new Listing(
        TextResult.columns(PostgresParameter.find(name).map(PostgresParameter::key).orElse(name)),
        invocation ->
            Stream.of(List.of(requireNonNull(invocation.settingValues().get(name, false)))));
  }

  public static Command isolation() {
    return new Listing(
        TextResult.columns("transaction_isolation"),
        invocation -> Stream.of(List.of("read committed")));
  }

  public static Command all() {
    return new Listing(
        TextResult.columns("name", "setting", "description"),
        invocation -> rows(invocation.settings()));
  }

  private static Stream<List<String>> rows(Settings settings) {
    if (settings.protocol() == Protocol.POSTGRES) {
      return PostgresSettings.all(settings).stream()
          .map(
              entry ->
                  List.of(
                      entry.name(),
                      requireNonNull(PostgresSettings.find(settings, entry.name())),
                      entry.description()));
    }
    return Property.ofSession().stream()
        .sorted(Comparator.comparing(Property::key, String.CASE_INSENSITIVE_ORDER))
        .map(property -> List.of(property.key(), settings.shown(property), property.description()));
  }
}
