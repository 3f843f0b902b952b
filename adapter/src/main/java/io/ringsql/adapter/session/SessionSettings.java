package io.ringsql.adapter.session;

import io.ringsql.adapter.session.settings.Account;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.session.settings.PostgresParameter;
import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.session.settings.ScanTables;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.security.Rights;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A session's settings, as it changes them. Any thread may use it.
 *
 * <p>A session is read-only if it was opened so, if JDBC's flag is set, or after {@code SET
 * readOnly}. None of the three undoes another, since pools reset the flag and may run {@code RESET
 * ALL}.
 *
 * <p>Over PostgreSQL's protocol, a change in a transaction is undone by its rollback.
 */
final class SessionSettings {
  /** How long a change lasts. */
  enum Scope {
    SESSION,
    UNLESS_ROLLED_BACK,
    TRANSACTION
  }

  /**
   * What a savepoint keeps.
   *
   * @param lasting what a commit would leave, which is {@code chosen} without SET LOCAL
   */
  record Choice(Settings chosen, Settings lasting) {}

  private Settings initial;
  private Choice choice;
  private @Nullable Settings beforeTransaction;
  private boolean readOnlyFlag;
  private boolean readOnlyTransaction;
  private Set<String> keyspaces;
  private volatile long schemaVersion;
  private Rights rights;
  private volatile Settings current;

  SessionSettings(Settings initial, Schema schema) {
    this.initial = initial;
    this.rights = initial.rights();
    this.keyspaces = Set.copyOf(schema.keyspaces().keySet());
    this.schemaVersion = schema.version();
    this.choice = new Choice(initial, initial);
    this.current = initial;
  }

  Settings current() {
    return current;
  }

  synchronized void set(Property property, String value, Scope scope) {
    if (property == Property.SCAN_TABLES) {
      ScanTables.checkVisible(value, rights);
    } else if (property == Property.READ_ONLY && !choice.chosen.with(property, value).readOnly()) {
      if (initial.readOnly()) {
        throw SqlState.READ_ONLY.error(
            "The connection was opened with readOnly=true, which SET cannot undo");
      } else if (readOnlyFlag) {
        throw SqlState.READ_ONLY.error(
            "The connection was made read-only by setReadOnly(true), which SET cannot undo");
      }
    }
    change(scope, settings -> withPathOf(property, null, settings.with(property, value)));
  }

  synchronized void reset(List<Property> properties, Scope scope) {
    for (Property property : properties) {
      change(
          scope,
          settings ->
              withPathOf(property, initial, settings.with(property, initial.text(property))));
    }
  }

  /** A keyspace that is chosen by name takes the place of {@code search_path}. */
  private static Settings withPathOf(
      Property changed, @Nullable Settings source, Settings settings) {
    String key = PostgresParameter.SEARCH_PATH.storedKey();
    return changed == Property.KEYSPACE
        ? settings.withParameter(key, source == null ? null : source.parameters().get(key))
        : settings;
  }

  /** Sets one of {@link Settings#parameters}, or resets it if the value is null. */
  synchronized void setParameter(String name, @Nullable String value, Scope scope) {
    change(scope, settings -> PostgresSettings.with(settings, name, value, initial));
  }

  synchronized void resetAll(Scope scope) {
    change(scope, settings -> initial);
  }

  /** Makes the settings as they are those that RESET goes back to. */
  synchronized void keepAsInitial() {
    initial = choice.chosen;
  }

  private void change(Scope scope, UnaryOperator<Settings> change) {
    Settings chosen = change.apply(choice.chosen);
    Settings lasting = scope == Scope.TRANSACTION ? choice.lasting : change.apply(choice.lasting);
    if (scope != Scope.SESSION && beforeTransaction == null) {
      beforeTransaction = choice.lasting;
    }
    choose(new Choice(chosen, lasting));
  }

  synchronized Choice choice() {
    return choice;
  }

  synchronized void rollBackTo(Choice earlier) {
    if (beforeTransaction != null) {
      choose(earlier);
    }
  }

  synchronized void endTransaction(boolean committed) {
    if (beforeTransaction != null) {
      Settings left = committed ? choice.lasting : beforeTransaction;
      beforeTransaction = null;
      choose(new Choice(left, left));
    }
  }

  /** Has {@code search_path} look at the keyspaces of this schema from now on. */
  void follow(Schema newest) {
    if (newest.version() != schemaVersion) {
      synchronized (this) {
        keyspaces = Set.copyOf(newest.keyspaces().keySet());
        schemaVersion = newest.version();
        choose(choice);
      }
    }
  }

  /** Takes the user's rights as they now are, and returns the settings with them. */
  Settings renewRights() {
    Account account = current.account();
    Rights now = account.source().get();
    if (!now.equals(account.rights())) {
      synchronized (this) {
        rights = account.source().get();
        choose(choice);
      }
    }
    return current;
  }

  synchronized void setReadOnlyFlag(boolean readOnly) {
    readOnlyFlag = readOnly;
    choose(choice);
  }

  /** Has {@code transaction_read_only} show the transaction's mode. */
  synchronized void showReadOnlyTransaction(boolean readOnly) {
    if (readOnly != readOnlyTransaction && initial.protocol() == Protocol.POSTGRES) {
      readOnlyTransaction = readOnly;
      choose(choice);
    }
  }

  synchronized SessionState state() {
    Settings chosen = choice.chosen;
    Map<Property, String> changed = new EnumMap<>(Property.class);
    if (!chosen.equals(initial)) {
      for (Property property : Property.values()) {
        if (!chosen.text(property).equals(initial.text(property))) {
          changed.put(property, chosen.text(property));
        }
      }
    }
    return new SessionState(changed, readOnlyFlag);
  }

  private void choose(Choice next) {
    choice = next;
    Settings settings = next.chosen.with(rights);
    if (settings.parameters().containsKey(PostgresParameter.SEARCH_PATH.storedKey())) {
      String keyspace =
          PostgresSettings.searchPath(settings).stream()
              .filter(
                  name ->
                      (keyspaces.contains(name) && rights.reaches(name))
                          || name.equals("information_schema"))
              .findFirst()
              .map(Names::quoteIfNeeded)
              .orElse("");
      settings = settings.with(Property.KEYSPACE, keyspace);
    }
    if (readOnlyTransaction) {
      settings = settings.withParameter(PostgresParameter.TRANSACTION_READ_ONLY.storedKey(), "on");
    }
    current = readOnlyFlag ? settings.with(Property.READ_ONLY, "true") : settings;
  }
}
