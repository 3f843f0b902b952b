package io.ringsql.benchmarks.tpch;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A folder with CSV files that have headers: each table's rows, and changes to some of them. */
public record TpchFiles(Path folder) {
  private static final int CHANGED_ONE_IN = 100;

  public static TpchFiles generate(Path folder, double scale) throws IOException {
    TpchFiles files = new TpchFiles(Files.createDirectories(folder));
    for (Relation table : Relation.values()) {
      files.write(table, table.generator(), scale);
    }
    return files;
  }

  public Path of(Relation table) {
    return folder.resolve(table.tableName() + ".csv").toAbsolutePath();
  }

  /** Has a new {@link Relation#amount} and then the primary key, for a random 1% of the rows. */
  Path changesOf(Relation table) {
    return folder.resolve(table.tableName() + "-changes.csv").toAbsolutePath();
  }

  private <E extends TpchEntity> void write(Relation table, TpchTable<E> generator, double scale)
      throws IOException {
    List<TpchColumn<E>> columns = generator.getColumns();
    boolean changes = Relation.withAmounts().contains(table);
    List<String> changed = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(table.tableName().hashCode());
    try (Writer out = Files.newBufferedWriter(of(table))) {
      out.write(columns.stream().map(TpchColumn::getColumnName).collect(joining(",", "", "\n")));
      StringBuilder line = new StringBuilder();
      for (E row : generator.createGenerator(scale, 1, 1)) {
        line.setLength(0);
        for (TpchColumn<E> column : columns) {
          line.append(field(column, row)).append(',');
        }
        line.setCharAt(line.length() - 1, '\n');
        out.append(line);
        if (changes && random.nextInt(CHANGED_ONE_IN) == 0) {
          changed.add(change(table, generator, row));
        }
      }
    }
    if (changes) {
      changed.add(0, table.amount() + "," + String.join(",", table.key()));
      Files.write(changesOf(table), changed);
    }
  }

  /** Adds 1 to the amount, so that an update that is lost shows in the sums. */
  private static <E extends TpchEntity> String change(
      Relation table, TpchTable<E> generator, E row) {
    BigDecimal amount = (BigDecimal) field(generator.getColumn(table.amount()), row);
    return table.key().stream()
        .map(key -> field(generator.getColumn(key), row).toString())
        .collect(joining(",", amount.add(BigDecimal.ONE) + ",", ""));
  }

  private static <E extends TpchEntity> Object field(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(row);
      case INTEGER -> column.getInteger(row);
      case DATE -> LocalDate.ofEpochDay(column.getDate(row));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
      // The generated text has commas and outer spaces, but never a quote.
      case VARCHAR -> '"' + column.getString(row) + '"';
    };
  }
}
