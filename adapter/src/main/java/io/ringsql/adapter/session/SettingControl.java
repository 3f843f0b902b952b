package io.ringsql.adapter.session;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.parse.statement.SettingSyntax;
import io.ringsql.adapter.session.command.SettingCommand;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.session.settings.PostgresParameter;
import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.SettingValues;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out SET and RESET, however they are asked for. */
final class SettingControl implements SettingValues {
  private final SessionSettings settings;
  private final TransactionControl transactions;
  private final Store store;

  SettingControl(SessionSettings settings, TransactionControl transactions, Store store) {
    this.settings = settings;
    this.transactions = transactions;
    this.store = store;
  }

  static void checkKeyspace(Store store, String name, Settings settings) {
    if (!settings.rights().reaches(name) || !store.schema().keyspaces().containsKey(name)) {
      Schema newest = store.refreshSchema(settings.timeout());
      Keyspace unused =
          BuiltIns.over(VisibleSchema.forNames(newest, settings.rights()), settings.protocol())
              .keyspace(name);
    }
  }

  void use(String keyspace) {
    apply(new SettingCommand.Change(Property.KEYSPACE, Names.quoteIfNeeded(keyspace)));
  }

  void apply(SettingCommand command) {
    boolean inTransaction = isPostgres() && transactions.holdsNextWrite();
    if (!(command instanceof SettingCommand.Local local)) {
      apply(
          command,
          inTransaction ? SessionSettings.Scope.UNLESS_ROLLED_BACK : SessionSettings.Scope.SESSION);
      return;
    }
    try {
      apply(local.change(), SessionSettings.Scope.TRANSACTION);
    } finally {
      if (!inTransaction) {
        settings.endTransaction(true);
      }
    }
  }

  private void apply(SettingCommand command, SessionSettings.Scope scope) {
    if (command instanceof SettingCommand.Reset reset) {
      settings.reset(reset.properties(), scope);
    } else if (command instanceof SettingCommand.Change change) {
      if (change.property() == Property.KEYSPACE) {
        checkKeyspace(store, Names.fold(change.value()), settings.current());
      }
      settings.set(change.property(), change.value(), scope);
    } else if (command instanceof SettingCommand.Parameter parameter) {
      setParameter(parameter.name(), parameter.value(), scope);
    } else {
      settings.resetAll(scope);
    }
  }

  private void setParameter(String name, @Nullable String value, SessionSettings.Scope scope) {
    PostgresParameter known = PostgresParameter.find(name).orElse(null);
    Property property =
        known == PostgresParameter.DEFAULT_TRANSACTION_READ_ONLY
            ? Property.READ_ONLY
            : Property.find(name).map(found -> Property.ofSession(name)).orElse(null);
    if (property != null) {
      apply(
          value == null
              ? new SettingCommand.Reset(List.of(property))
              : new SettingCommand.Change(property, SettingSyntax.set(property, value).value()),
          scope);
    } else if (known == PostgresParameter.TRANSACTION_READ_ONLY) {
      transactions.setMode(value != null && PostgresSettings.checked(known, value).equals("on"));
    } else if (known == PostgresParameter.SEARCH_PATH && value == null) {
      settings.reset(List.of(Property.KEYSPACE), scope);
    } else {
      settings.setParameter(name, value, scope);
      if (known == PostgresParameter.SEARCH_PATH && !hasFirstOfPath()) {
        // Another client may just have made it.
        settings.follow(store.refreshSchema(settings.current().timeout()));
      }
    }
  }

  private boolean hasFirstOfPath() {
    Settings current = settings.current();
    return PostgresSettings.searchPath(current).stream()
        .limit(1)
        .allMatch(name -> name.equals(current.keyspace()));
  }

  @Override
  public @Nullable String get(String name, boolean optional) {
    String value =
        isPostgres() || Property.find(name).isPresent()
            ? PostgresSettings.find(settings.current(), name)
            : null;
    if (value == null && !optional) {
      throw PostgresSettings.unknown(name);
    }
    return value;
  }

  @Override
  public void set(String name, @Nullable String value, boolean local) {
    if (!isPostgres()) {
      throw SqlState.UNSUPPORTED.error(
          "SET_CONFIG works only over PostgreSQL's protocol. Write SET");
    }
    SettingCommand change = new SettingCommand.Parameter(name, value);
    apply(local ? new SettingCommand.Local(change) : change);
  }

  private boolean isPostgres() {
    return settings.current().protocol() == Protocol.POSTGRES;
  }
}
