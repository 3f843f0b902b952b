package io.ringsql.storage.cassandra.catalog;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.cassandra.cql.DdlStatements;
import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.RulesCodec;
import io.ringsql.storage.codec.SavedViewCodec;
import io.ringsql.storage.codec.SummaryCodec;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.KeyNames;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A table with what CQL cannot hold of it, and the sequences that its columns own. All that is one
 * entry of the {@link CatalogTable}.
 *
 * <p>The entry refers to a key column by its place, which a rename keeps. It refers to any other by
 * its type and name.
 */
public record TableRules(Table table, List<Sequence> sequences) {
  private static final int FORMAT = 1;

  public static TableRules of(Keyspace keyspace, Table table) {
    return new TableRules(
        table,
        keyspace.sequences().values().stream()
            .filter(each -> each.owner() != null && each.owner().table().equals(table.name()))
            .toList());
  }

  public boolean isEmpty() {
    return !table.hasRules()
        && table.options().keyNames().equals(KeyNames.NONE)
        && sequences.isEmpty();
  }

  public String encode() {
    UnaryOperator<String> reference = name -> reference(table, table.column(name));
    Map<String, ColumnRules> rules = new TreeMap<>();
    for (TableColumn column : table.columns()) {
      if (!column.rules().isEmpty()) {
        rules.put(reference(table, column), column.rules());
      }
    }
    Encoder out = new Encoder().writeByte(FORMAT);
    out.writeList(
        rules.entrySet(),
        each -> RulesCodec.write(out.writeString(each.getKey()), each.getValue()));
    RulesCodec.write(out, withColumns(table.options().keyNames(), reference));
    out.writeList(sequences, each -> RulesCodec.write(out, withOwner(each, reference)));
    return Base64.getEncoder().encodeToString(out.toArray());
  }

  /** Returns the entry of a sequence that no column owns. */
  public static String encode(Sequence sequence) {
    return Base64.getEncoder()
        .encodeToString(RulesCodec.write(new Encoder().writeByte(FORMAT), sequence).toArray());
  }

  /** Returns the entry of a view that is not materialized. */
  public static String encode(SavedView view) {
    return Base64.getEncoder()
        .encodeToString(SavedViewCodec.write(new Encoder().writeByte(FORMAT), view).toArray());
  }

  public static String encode(Summary summary) {
    Summary stored = summary.with(summary.state().withTokensAsIds());
    return Base64.getEncoder()
        .encodeToString(SummaryCodec.write(new Encoder().writeByte(FORMAT), stored).toArray());
  }

  /**
   * Gives a table the rules of its entry, unless that cannot be read.
   *
   * @param isMeant says whether a column is the one that the entry means, and not a later one
   */
  static Optional<TableRules> decode(String entry, Table plain, Predicate<TableColumn> isMeant) {
    Map<String, String> names = new HashMap<>();
    plain.columns().stream()
        .filter(isMeant)
        .forEach(each -> names.put(reference(plain, each), each.name()));
    UnaryOperator<String> name = reference -> requireNonNull(names.get(reference));
    return decode(
        entry,
        in -> {
          Table table = plain;
          for (Map.Entry<String, ColumnRules> rules :
              in.readList(() -> Map.entry(in.readString(), RulesCodec.readRules(in)))) {
            if (names.containsKey(rules.getKey())) {
              table =
                  table.withColumn(
                      table.column(name.apply(rules.getKey())).withRules(rules.getValue()));
            }
          }
          KeyNames keys = RulesCodec.readKeyNames(in);
          Map<String, List<String>> unique = new HashMap<>(keys.unique());
          unique.values().removeIf(columns -> !names.keySet().containsAll(columns));
          keys = withColumns(new KeyNames(keys.primary(), unique), name);
          return new TableRules(
              table.withOptions(table.defaultTtl(), table.options().with(keys)),
              in.readList(() -> RulesCodec.readSequence(in)).stream()
                  .filter(each -> each.owner() != null && names.containsKey(each.owner().column()))
                  .map(each -> withOwner(each, name))
                  .toList());
        });
  }

  static Optional<SavedView> decodeView(String entry) {
    return decode(entry, SavedViewCodec::read);
  }

  static Optional<Summary> decodeSummary(String entry) {
    return decode(entry, SummaryCodec::read);
  }

  static Optional<Sequence> decodeSequence(String entry) {
    return decode(entry, RulesCodec::readSequence);
  }

  /** A later release may write another format, and anyone may write to the catalog table. */
  private static <T> Optional<T> decode(String entry, Function<Decoder, T> reader) {
    try {
      Decoder in = new Decoder(Base64.getDecoder().decode(entry));
      return in.readByte() == FORMAT ? Optional.of(reader.apply(in)) : Optional.empty();
    } catch (IllegalArgumentException | DateTimeException | RingSqlException e) {
      return Optional.empty();
    }
  }

  private static String reference(Table table, TableColumn column) {
    return column.isKey()
        ? String.valueOf(table.primaryKey().indexOf(column))
        : DdlStatements.typeName(column.type()) + " " + column.name();
  }

  private static KeyNames withColumns(KeyNames keys, UnaryOperator<String> column) {
    Map<String, List<String>> unique = new HashMap<>(keys.unique());
    unique.replaceAll((name, columns) -> columns.stream().map(column).toList());
    return new KeyNames(keys.primary(), unique);
  }

  private static Sequence withOwner(Sequence sequence, UnaryOperator<String> column) {
    Sequence.Owner owner = requireNonNull(sequence.owner());
    return sequence.withOwner(new Sequence.Owner(owner.table(), column.apply(owner.column())));
  }
}
