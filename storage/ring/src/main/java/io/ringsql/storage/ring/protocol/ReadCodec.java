package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.vector.ValueFilter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A read as bytes, which name its table and columns by id. */
public final class ReadCodec {
  private static final int PARTITIONS = 0;
  private static final int TOKEN_RANGES = 1;
  private static final int INDEXED = 2;

  private static final int COMPARISON = 0;
  private static final int IN = 1;
  private static final int IS_NULL = 2;
  private static final int AND = 3;
  private static final int OR = 4;
  private static final int CONTAINS = 5;

  /** Deeper than any filter that SQL within its limits gives, and shallow enough for the stack. */
  private static final int MAX_DEPTH = 4 * Limit.NESTING.maximum();

  /** Each page's request repeats its key filters. One of 128 KiB, for up to 65,000 keys, fits. */
  private static final int MAX_FILTER_BYTES = 160 << 10;

  /** A read of named partitions takes many small requests. */
  private static final int MAX_LOOKUP_FILTER_BYTES = 8 << 10;

  /** More than a key filter takes besides its bits. */
  private static final int FILTER_HEADER_BYTES = 32;

  /** A kind's code on the wire is its place in this list. */
  private static final List<Selector.Kind> KINDS =
      Stream.<Selector.Kind>concat(
              Stream.of(Selector.Aspect.values()), Stream.of(StoreAggregate.values()))
          .toList();

  private static final List<Filter.Relation> RELATIONS = List.of(Filter.Relation.values());
  private static final List<Index.Target> TARGETS = List.of(Index.Target.values());

  private ReadCodec() {}

  public static byte[] encode(ReadRequest request) {
    Encoder out = new Encoder().writeVarLong(request.table().id());
    write(out, request.table(), request.source());
    out.writeBoolean(request.reversed());
    out.writeList(
        request.selectors(),
        each -> out.writeVarLong(each.column().id()).writeVarLong(KINDS.indexOf(each.kind())));
    write(out, request.filter());
    out.writeVarLong(request.partitionLimit())
        .writeVarLong(request.limit())
        .writeVarLong(request.pageRows())
        .writeVarLong(request.pageWork());
    // Any other read ends here, so that nodes of an earlier version can decode it.
    if (!request.keyFilters().isEmpty()) {
      out.writeList(
          request.keyFilters(), each -> each.values().write(out.writeVarLong(each.column().id())));
    }
    return out.toArray();
  }

  public static ReadRequest decode(byte[] bytes, Metadata metadata) {
    Decoder in = new Decoder(bytes);
    Table table = metadata.table(in.readVarLong());
    ReadRequest request =
        new ReadRequest(
            table,
            readSource(in, table, metadata),
            in.readBoolean(),
            in.readList(() -> new Selector(FieldCodec.readColumn(in, table), in.readOneOf(KINDS))),
            readFilter(in, table, 0),
            in.readVarLong(),
            in.readVarLong(),
            in.readVarInt(),
            in.readVarInt(),
            List.of(),
            in.remaining() == 0 ? List.of() : readKeyFilters(in, table));
    in.expectEnd();
    return request;
  }

  /** Returns the key filters of a read that are worth sending: the smallest, up to a bound. */
  public static List<KeyFilter> keyFiltersToSend(ReadRequest request) {
    List<KeyFilter> filters = new ArrayList<>(request.keyFilters());
    filters.sort(Comparator.comparingLong(filter -> filter.values().bytes()));
    long room =
        request.source() instanceof Source.Partitions ? MAX_LOOKUP_FILTER_BYTES : MAX_FILTER_BYTES;
    int count = 0;
    for (KeyFilter filter : filters) {
      room -= filter.values().bytes() + FILTER_HEADER_BYTES;
      count += room >= 0 ? 1 : 0;
    }
    return filters.subList(0, count);
  }

  private static List<KeyFilter> readKeyFilters(Decoder in, Table table) {
    if (in.remaining() > MAX_FILTER_BYTES) {
      throw in.corrupt("the key filters are too large");
    }
    return in.readList(() -> new KeyFilter(FieldCodec.readColumn(in, table), ValueFilter.read(in)));
  }

  private static void write(Encoder out, Table table, Source source) {
    Consumer<Slice> slice = each -> FieldCodec.writeSlice(out, table, each);
    if (source instanceof Source.Partitions listed) {
      out.writeByte(PARTITIONS)
          .writeList(
              listed.partitions(),
              each -> out.writeBytes(each.key().bytes()).writeList(each.slices(), slice));
    } else if (source instanceof Source.Indexed indexed) {
      DataType term = termType(table, indexed.index());
      out.writeByte(INDEXED)
          .writeVarLong(indexed.index().id())
          .writeList(indexed.values(), value -> FieldCodec.writeValue(out, term, value))
          .writeList(indexed.bounds(), bound -> writeComparison(out, bound))
          .writeList(indexed.ranges(), range -> write(out, range));
    } else {
      Source.TokenRanges scan = (Source.TokenRanges) source;
      out.writeByte(TOKEN_RANGES)
          .writeList(scan.ranges(), range -> write(out, range))
          .writeList(scan.slices(), slice);
    }
  }

  private static Source readSource(Decoder in, Table table, Metadata metadata) {
    Supplier<Slice> slice = () -> FieldCodec.readSlice(in, table);
    return switch (in.readByte()) {
      case PARTITIONS ->
          new Source.Partitions(
              in.readList(
                  () ->
                      new Source.Partition(
                          PartitionKey.decode(table, in.readBytes()), in.readList(slice))));
      case TOKEN_RANGES ->
          new Source.TokenRanges(in.readList(() -> readRange(in)), in.readList(slice));
      case INDEXED -> readIndexed(in, table, metadata);
      default -> throw in.corrupt("unknown kind of source");
    };
  }

  private static Source readIndexed(Decoder in, Table table, Metadata metadata) {
    long id = in.readVarLong();
    Index index =
        metadata.schema().keyspace(table.keyspace()).readableIndexesOf(table).stream()
            .filter(each -> each.id() == id)
            .findFirst()
            .orElseThrow(() -> in.corrupt("unknown index"));
    DataType term = termType(table, index);
    return new Source.Indexed(
        index,
        in.readList(() -> FieldCodec.readValue(in, term)),
        in.readList(() -> readComparison(in, table)),
        in.readList(() -> readRange(in)));
  }

  private static DataType termType(Table table, Index index) {
    return index.target().termType(table.column(index.column()).type());
  }

  private static void write(Encoder out, TokenRange range) {
    out.writeLong(range.after()).writeLong(range.last());
  }

  private static TokenRange readRange(Decoder in) {
    long after = in.readLong();
    long last = in.readLong();
    if (after >= last) {
      throw in.corrupt("a token range is empty");
    }
    return new TokenRange(after, last);
  }

  private static void write(Encoder out, Filter filter) {
    if (filter instanceof Filter.And and) {
      out.writeByte(AND).writeList(and.operands(), operand -> write(out, operand));
    } else if (filter instanceof Filter.Or or) {
      out.writeByte(OR).writeList(or.operands(), operand -> write(out, operand));
    } else if (filter instanceof Filter.Comparison comparison) {
      writeComparison(out.writeByte(COMPARISON), comparison);
    } else if (filter instanceof Filter.Contains contains) {
      DataType term = contains.target().termType(contains.column().type());
      out.writeByte(CONTAINS).writeVarLong(contains.column().id());
      out.writeVarLong(TARGETS.indexOf(contains.target()));
      out.writeList(contains.constants(), constant -> FieldCodec.writeValue(out, term, constant));
    } else if (filter instanceof Filter.In in) {
      out.writeByte(IN).writeVarLong(in.column().id());
      out.writeList(
          in.constants(), constant -> FieldCodec.writeValue(out, in.column().type(), constant));
      out.writeBoolean(in.negated());
    } else {
      Filter.IsNull isNull = (Filter.IsNull) filter;
      out.writeByte(IS_NULL).writeVarLong(isNull.column().id()).writeBoolean(isNull.negated());
    }
  }

  private static Filter readFilter(Decoder in, Table table, int depth) {
    if (depth > MAX_DEPTH) {
      Limit.NESTING.check(depth);
    }
    return switch (in.readByte()) {
      case AND -> new Filter.And(in.readList(() -> readFilter(in, table, depth + 1)));
      case OR -> new Filter.Or(in.readList(() -> readFilter(in, table, depth + 1)));
      case COMPARISON -> readComparison(in, table);
      case CONTAINS -> readContains(in, table);
      case IN -> {
        TableColumn column = FieldCodec.readColumn(in, table);
        yield new Filter.In(
            column, in.readList(() -> FieldCodec.readValue(in, column.type())), in.readBoolean());
      }
      case IS_NULL -> new Filter.IsNull(FieldCodec.readColumn(in, table), in.readBoolean());
      default -> throw in.corrupt("unknown kind of filter");
    };
  }

  private static void writeComparison(Encoder out, Filter.Comparison comparison) {
    out.writeVarLong(comparison.column().id())
        .writeVarLong(RELATIONS.indexOf(comparison.relation()));
    FieldCodec.writeValue(out, comparison.column().type(), comparison.constant());
  }

  private static Filter.Comparison readComparison(Decoder in, Table table) {
    TableColumn column = FieldCodec.readColumn(in, table);
    return new Filter.Comparison(
        column, in.readOneOf(RELATIONS), FieldCodec.readValue(in, column.type()));
  }

  private static Filter readContains(Decoder in, Table table) {
    TableColumn column = FieldCodec.readColumn(in, table);
    Index.Target target = in.readOneOf(TARGETS);
    if (!target.fits(column.type())) {
      throw in.corrupt("a filter does not fit its column");
    }
    DataType term = target.termType(column.type());
    return new Filter.Contains(column, target, in.readList(() -> FieldCodec.readValue(in, term)));
  }
}
