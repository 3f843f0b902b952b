package io.ringsql.tools.load;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.adapter.execute.write.load.CheckedRows;
import io.ringsql.adapter.execute.write.load.RepeatedKeys;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.plan.write.OmittedColumns;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.TableWriter;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads a file into a table. Nothing is created or written until the whole file is checked. */
public final class TableImport {

  private final Destination destination;
  private final ImportOptions options;
  private final Console console;
  private final ProgressBar progress;

  public TableImport(Destination destination, ImportOptions options, Console console) {
    if (destination.isReadOnly()) {
      throw SqlState.READ_ONLY.error("Cannot import, since the connection is read-only");
    }
    BadRows.checkUnused(options.skipBad());
    this.destination = destination;
    this.options = options;
    this.console = console;
    this.progress = new ProgressBar(console.err(), options.showProgress());
  }

  /** Loads a table that exists, and returns the number of rows that it keeps. */
  public long into(Table table, ImportSource source) {
    if (table.view() != null) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s is a materialized view, which shows the rows of %s. Import into that table. Nothing was loaded",
          table.qualifiedName(), table.view().base());
    }
    return run(table, source, () -> {});
  }

  /** Creates a table, prints its definition, loads it and returns the number of rows. */
  public long into(NewTable wanted, ImportSource source) {
    Keyspace keyspace = destination.schema().keyspace(wanted.keyspace());
    if (keyspace.tables().containsKey(wanted.name())) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Table %s.%s already exists. To load into it, leave out --key",
          wanted.keyspace(), wanted.name());
    } else if (keyspace.hasRelation(wanted.name())) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "%s.%s is a %s, and import loads only tables",
          wanted.keyspace(),
          wanted.name(),
          keyspace.sequences().containsKey(wanted.name()) ? "sequence" : "view");
    }
    NewTypes types = new NewTypes(wanted, keyspace);
    Table table = beforeLoading(() -> types.nameStructs(source.define(wanted, progress, console)));
    return run(
        table,
        source,
        () -> {
          types.missing().forEach(type -> create(Statements.create(wanted.keyspace(), type)));
          create(Statements.create(table));
        });
  }

  private void create(String definition) {
    destination.execute(definition);
    console.out().println(definition + ";");
    console.out().flush();
  }

  private long run(Table table, ImportSource source, Runnable onceChecked) {
    try (SourceRows<?> file = beforeLoading(() -> source.open(table, destination.timeZone()))) {
      return checkAndLoad(table, file, onceChecked);
    }
  }

  private <R> long checkAndLoad(Table table, SourceRows<R> file, Runnable onceChecked) {
    TableRows rows = file.target();
    try (BadRows<R> bad = new BadRows<>(options.skipBad(), file::saveTo);
        CheckedRows checked = newCheckedRows(table, rows.columns())) {
      RepeatedKeys.Repeats repeats = beforeLoading(() -> check(file, checked, bad));
      RepeatedKeys.Repeats statics = beforeLoading(() -> checkStatics(table, file, rows, checked));
      onceChecked.run();
      file.reportSkipped(console);
      bad.keep(console);
      load(table, rows, checked, repeats.count() > 0);
      adviseOnSequences(table, rows.columns());
      report(repeats, file);
      if (statics.count() > 0) {
        console.remark(
            "Static values were replaced by "
                + Console.rows(statics.count())
                + " of the file, first on "
                + file.shortPlace(statics.first().get(0).line()));
      }
      return checked.count() - repeats.count();
    }
  }

  /** Defaults, such as a sequence's numbers, are given out in the order of the file. */
  private CheckedRows newCheckedRows(Table table, List<TableColumn> columns) {
    return destination.prefersTokenOrder() && OmittedColumns.of(table, columns).isEmpty()
        ? CheckedRows.inTokenOrder(table, columns)
        : new CheckedRows(columns);
  }

  private <R> RepeatedKeys.Repeats check(SourceRows<R> file, CheckedRows checked, BadRows<R> bad) {
    TableRows rows = file.target();
    try (RepeatedKeys keys = RepeatedKeys.ofRows(rows.givenKey())) {
      for (R fields = file.next(); fields != null; fields = file.next()) {
        List<@Nullable Object> row;
        try {
          row = file.read(fields);
        } catch (RingSqlException reason) {
          bad.add(fields, reason);
          continue;
        }
        checked.add(file.number(), row);
        keys.add(row);
        progress.show("Checking", checked.count(), file::fractionRead);
      }
      file.checkSettled();
      RepeatedKeys.Repeats repeats =
          rows.makesKeys() ? RepeatedKeys.Repeats.NONE : keys.find(checked);
      if (repeats.count() > 0 && !options.lastWins()) {
        RepeatedKeys.Repeat first = repeats.first().get(0);
        throw SqlState.INVALID_DATA.error(
            "%s: the primary key %s is also on %s, and a table holds one row for each key. With --last-wins, the later row replaces the earlier, which drops %s of this file",
            file.place(first.line()),
            first.keyText(destination.timeZone()),
            file.shortPlace(first.earlier()),
            Console.rows(repeats.count()));
      }
      return repeats;
    }
  }

  private RepeatedKeys.Repeats checkStatics(
      Table table, SourceRows<?> file, TableRows rows, CheckedRows checked) {
    RepeatedKeys.Repeats changes = RepeatedKeys.findChangedStatics(table, rows.columns(), checked);
    if (changes.count() > 0 && !options.lastWins()) {
      RepeatedKeys.Repeat first = changes.first().get(0);
      throw SqlState.INVALID_DATA.error(
          "%s: the static values differ from those on %s, and the partition %s holds one of each. With --last-wins, the later values replace the earlier",
          file.place(first.line()),
          file.shortPlace(first.earlier()),
          first.keyText(destination.timeZone()));
    }
    return changes;
  }

  private void report(RepeatedKeys.Repeats repeats, SourceRows<?> file) {
    for (RepeatedKeys.Repeat repeat : repeats.first()) {
      console.remark(
          TableWriter.visible(
              file.place(repeat.line())
                  + " replaced "
                  + file.shortPlace(repeat.earlier())
                  + ", which has the same key "
                  + repeat.keyText(destination.timeZone())));
    }
    int listed = repeats.first().size();
    if (listed > 0) {
      console.remark(
          "Later rows replaced "
              + Console.rows(repeats.count())
              + " of the file"
              + (repeats.count() > listed ? ". The first " + listed + " are listed above" : ""));
    }
  }

  /** A partition's rows are stamped in the file's order, so the last wins whichever lands first. */
  private void load(Table table, TableRows read, CheckedRows checked, boolean keysRepeat) {
    List<TableColumn> columns = read.columns();
    AtomicLong sent = new AtomicLong();
    Iterator<CheckedRows.Row> rows =
        Iterators.transform(
            checked.iterator(),
            row -> {
              long count = sent.incrementAndGet();
              progress.show("Loading", count, () -> (double) count / checked.count());
              return row;
            });
    // The rows of a partition share its static cells, so one may have to clear another's.
    boolean mayRepeat =
        keysRepeat || columns.stream().anyMatch(c -> c.role() == TableColumn.Role.STATIC);
    try {
      boolean wasEmpty = (!mayRepeat || read.makesKeys()) && isEmpty(table);
      if (read.makesKeys() && !wasEmpty) {
        progress.clear();
        console.remark(TableWriter.visible(additionTo(table)));
      }
      boolean areNew = !mayRepeat && (table.hasHiddenKey() || (wasEmpty && !usesCycle(table)));
      if (table.hasCounters()) {
        new CounterLoad(destination, table, columns, areNew).run(rows);
      } else {
        destination.insertAll(table, columns, rows, areNew);
      }
    } catch (RingSqlException e) {
      throw e.state()
          .error(
              e,
              "%s. %s",
              e.getMessage(),
              read.makesKeys()
                  ? "Each row gets a new key, so importing the file again would add the applied rows twice"
                  : "It is safe to import the file again");
    } finally {
      progress.clear();
    }
  }

  /** A sequence that cycles may give one key twice, even to an empty table. */
  private boolean usesCycle(Table table) {
    List<TableName> used = ColumnSequences.of(table);
    return !used.isEmpty()
        && destination
            .schema()
            .sequences()
            .anyMatch(
                each ->
                    each.sequence().cycle()
                        && used.contains(new TableName(each.keyspace(), each.sequence().name())));
  }

  private static String additionTo(Table table) {
    return "%s has rows already, and %s. So each row of the file is added, even if an earlier import loaded it. To replace them, TRUNCATE the table first"
        .formatted(
            table.qualifiedName(),
            table.hasHiddenKey() ? "no primary key" : "makes a new key for each row");
  }

  private void adviseOnSequences(Table table, List<TableColumn> given) {
    for (TableColumn column : given) {
      if (column.rules().isAutoIncrement()) {
        ColumnSequences.of(table.keyspace(), column)
            .forEach(
                sequence ->
                    console.remark(
                        TableWriter.visible(
                            "The file gave column %s its numbers. So that sequence %s does not give them again, move it past them with SETVAL"
                                .formatted(column.name(), sequence.text()))));
      }
    }
  }

  private boolean isEmpty(Table table) {
    try {
      return !destination.hasRows(table);
    } catch (RingSqlException e) {
      // The read fails for a role that may only write, or on too many tombstones. Assume that
      // there are rows.
      return false;
    }
  }

  private <T> T beforeLoading(Supplier<T> step) {
    try {
      return step.get();
    } catch (RingSqlException e) {
      throw e.state().error(e, "%s. Nothing was loaded", e.getMessage());
    } finally {
      progress.clear();
    }
  }
}
