package io.ringsql.adapter.session;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.analyze.pgcatalog.PgObject;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.sequence.SequenceBlocks;
import io.ringsql.adapter.execute.sequence.SessionSequences;
import io.ringsql.adapter.execute.transaction.Transaction;
import io.ringsql.adapter.execute.write.PendingWrites;
import io.ringsql.adapter.execute.write.insert.BulkInsert;
import io.ringsql.adapter.parse.statement.GeneratedKeys;
import io.ringsql.adapter.plan.guard.ReadBudget;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.session.command.SettingCommand;
import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.adapter.session.history.History;
import io.ringsql.adapter.session.history.Recorder;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.adapter.type.runtime.SettingValues;
import io.ringsql.storage.Admin;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.Clock;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection's state. Its statements may run on several threads. */
public final class Session implements AutoCloseable {

  private final Store store;
  private final PlanCache plans;
  private final History history;
  private final Recorder recorder;
  private final SessionSequences sequences;
  private final SessionSettings settings;
  private final SettingControl settingControl;
  private final Runnable onClose;
  private final TransactionControl control;
  private final SessionTransactions transactions;
  private final PendingWrites pending = new PendingWrites();
  private final AtomicBoolean closed = new AtomicBoolean();

  private volatile MemoryPool memory = MemoryPool.PROCESS;

  private Session(
      Store store,
      PlanCache plans,
      History history,
      SequenceBlocks blocks,
      Settings settings,
      Runnable onClose) {
    this.sequences = new SessionSequences(blocks);
    this.store = store;
    this.plans = plans;
    this.onClose = onClose;

    String wanted = settings.keyspace();
    if (wanted != null) {
      SettingControl.checkKeyspace(store, wanted, settings);
    }
    boolean takesDefault =
        wanted == null
            && settings.rights().reaches(Schema.DEFAULT_KEYSPACE)
            && store.schema().keyspaces().containsKey(Schema.DEFAULT_KEYSPACE);
    this.settings =
        new SessionSettings(
            takesDefault ? settings.with(Property.KEYSPACE, Schema.DEFAULT_KEYSPACE) : settings,
            store.schema());
    this.control = new TransactionControl(() -> new Transaction(store, memory), this.settings);
    this.transactions = new SessionTransactions(control, this.settings, pending);
    this.settingControl = new SettingControl(this.settings, control, store);
    // Last, since a session that fails to open is never closed.
    this.history = history;
    this.recorder = new Recorder(history.join(settings.user()), Clock.systemUTC());
  }

  public static Session open(ConnectionUrl url) {
    SharedStore database = SharedStore.acquire(url.target());
    try {
      Store store = database.store(url.settings().timeout());
      return new Session(
          store,
          database.plans(),
          database.history(),
          database.sequences(store),
          url.settings(),
          database::release);
    } catch (RuntimeException e) {
      database.release();
      throw e;
    }
  }

  /** Opens a session, with its own plans and history, on a store that the caller will close. */
  public static Session on(Store store, Settings settings) {
    SequenceBlocks blocks = new SequenceBlocks(store, System::nanoTime);
    return new Session(store, new PlanCache(), new History(), blocks, settings, blocks::close);
  }

  /** Finds a statement's shape. It is planned when it is first described or run. */
  public PreparedSql prepare(String sql) {
    return prepare(sql, null);
  }

  /**
   * Prepares a write whose count, alone or in a batch, comes with {@link Result.Count#keys}. Its
   * own RETURNING, if it has one, gives those keys. Any other statement is prepared as usual.
   */
  public PreparedSql prepare(String sql, @Nullable GeneratedKeys keys) {
    return recordingFailure(sql, trace -> new PreparedSql(this, sql, keys));
  }

  /** Streams rows into a table, as {@link BulkInsert} does. Of two with one key, the later wins. */
  public void insertAll(
      Table table,
      List<TableColumn> columns,
      Iterator<List<@Nullable Object>> rows,
      boolean areNew) {
    beginWrite(table);
    awaitWrites();
    Invocation invocation = invocation("INSERT INTO " + table.qualifiedName(), new Cancellation());
    if (control.holdsNextWrite()) {
      control.write(
          view -> {
            BulkInsert.run(
                table, columns, rows, areNew, invocation.on(view, invocation.consistency()));
            return view;
          });
    } else {
      BulkInsert.run(table, columns, rows, areNew, invocation);
    }
  }

  /**
   * Has {@code observer} told once of each of this session's statements, on the thread that ends
   * it. A batch is one statement, and a query ends when its rows end, fail or are closed.
   */
  public void observe(Consumer<FinishedStatement> observer) {
    recorder.observe(observer);
  }

  /** Has later statements take their memory from a part of the process's pool. */
  public void drawOn(MemoryPool part) {
    memory = part;
  }

  /** Waits for the inserts at consistency ZERO that are in flight, and raises any failure. */
  public void awaitWrites() {
    pending.drain();
  }

  /** Returns the settings as they now are. */
  public Settings settings() {
    return settings.current();
  }

  public @Nullable String keyspace() {
    return settings().keyspace();
  }

  public void use(String name) {
    settings.renewRights();
    settingControl.use(name);
  }

  void apply(SettingCommand command) {
    settingControl.apply(command);
  }

  /**
   * Sets the parameters that a client of PostgreSQL's protocol starts with. RESET goes back to
   * them.
   */
  public void applyStartup(Map<String, String> parameters) {
    parameters.forEach((name, value) -> settingControl.set(name, value, false));
    settings.keepAsInitial();
  }

  /** Does what DISCARD SEQUENCES does. */
  public void forgetSequences() {
    sequences.forget();
  }

  /** Does what RESET ALL does. */
  public void resetAll() {
    apply(new SettingCommand.ResetAll());
  }

  void followSearchPath(Schema schema) {
    settings.follow(schema);
  }

  SettingValues settingValues() {
    return settingControl;
  }

  public SessionState state() {
    return settings.state();
  }

  /**
   * Takes over from another session, but for its transaction. Each change is checked as SET would
   * check it.
   */
  public void restore(SessionState state) {
    for (Property property : Property.ofSession()) {
      String value = state.changed().get(property);
      if (value != null) {
        apply(new SettingCommand.Change(property, value));
      }
    }
    setReadOnly(state.readOnlyFlag());
  }

  public boolean isReadOnly() {
    return settings().readOnly();
  }

  /** The {@code readOnly} property stands whatever is set here, since pools reset this flag. */
  public void setReadOnly(boolean readOnly) {
    settings.setReadOnlyFlag(readOnly);
  }

  /**
   * Asks the store for its newest schema, keeps what the user may see, and adds the built-in
   * tables.
   */
  public Schema schema() {
    Settings current = settings.renewRights();
    return BuiltIns.over(
        VisibleSchema.forListing(store.refreshSchema(current.timeout()), current.rights()),
        current.protocol());
  }

  /** Finds a result column's origin in {@code pg_attribute}, without asking the store. */
  public Optional<PgObject.Attribute> attributeOf(ResultColumn.Origin origin) {
    return BuiltIns.objectsOf(store.schema())
        .relation(origin.keyspace(), origin.table())
        .flatMap(relation -> relation.attribute(origin.column()));
  }

  /** Asks the store for the version of its newest schema. */
  long newestVersion() {
    return store.refreshSchema(settings().timeout()).version();
  }

  /** Returns the version of the schema that statements are now planned for. It asks no store. */
  public long schemaVersion() {
    return store.schema().version();
  }

  /** Fails if the user has been removed, or has another password, since signing in. */
  public void checkAccess() {
    Settings unused = settings.renewRights();
  }

  /** Returns a number that tells this session from the others of the process. */
  public int id() {
    return recorder.sessionId();
  }

  /**
   * Says whether a table that the user is about to load has a stored row. It plans no query, since
   * starting the planner would be half the time of a small import.
   */
  public boolean hasRows(Table table) {
    settings.renewRights().rights().checkWrite(table.keyspace(), table.name());
    awaitWrites();
    return BulkInsert.hasRows(
        table, invocation("SELECT FROM " + table.qualifiedName(), new Cancellation()));
  }

  /** Says whether {@link #insertAll} is quicker with rows in the order of their tokens. */
  public boolean prefersTokenOrder() {
    return store.prefersTokenOrder();
  }

  public Optional<Admin> admin() {
    return store.admin();
  }

  /** Returns how many plans the sessions that share this one's cache have had to make. */
  public long plansMade() {
    return plans.plansMade();
  }

  public SessionTransactions transactions() {
    return transactions;
  }

  TransactionControl transactionControl() {
    return control;
  }

  Store store() {
    return store;
  }

  MemoryPool memory() {
    return memory;
  }

  PendingWrites pending() {
    return pending;
  }

  SessionSequences sequences() {
    return sequences;
  }

  PlanCache plans() {
    return plans;
  }

  /** Returns what work is given that comes from no statement, and so is in no history. */
  Invocation invocation(String description, Cancellation cancellation) {
    Settings current = settings();
    Trace trace = startTrace(description);
    return new Invocation(
        store,
        current,
        current.consistency().forStore(),
        current.keyspace(),
        List.of(),
        false,
        ReadRequest.UNLIMITED,
        ReadRequest.DEFAULT_PAGE_ROWS,
        memory,
        cancellation,
        trace,
        new ReadBudget(current),
        sequences.forRun(trace, current),
        settingControl);
  }

  private Trace startTrace(String sql) {
    return recorder.start(sql, keyspace());
  }

  /**
   * Takes a step of a statement, with the user's present rights, under a new trace, which it ends
   * if the step fails.
   */
  <T> T recordingFailure(String sql, Function<Trace, T> step) {
    Trace trace = startTrace(sql);
    try {
      settings.renewRights();
      return step.apply(trace);
    } catch (RuntimeException | Error e) {
      trace.finish(0, e);
      throw e;
    }
  }

  /** Starts a write that no planner has held to the user's rights. */
  void beginWrite(Table table) {
    settings.renewRights().rights().checkWrite(table.keyspace(), table.name());
    transactions.beginWrite();
  }

  /** Closes the session in any case, but fails if that discards held writes. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        boolean discarded = control.close();
        pending.close();
        if (discarded) {
          throw SqlState.INVALID_TRANSACTION_STATE.error(
              "The connection is closed, and its uncommitted writes are discarded. Commit or roll back before closing");
        }
      } finally {
        history.leave(recorder.history());
        onClose.run();
      }
    }
  }
}
