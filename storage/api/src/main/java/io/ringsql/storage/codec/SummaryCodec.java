package io.ringsql.storage.codec;

import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.SummaryState;
import io.ringsql.storage.schema.SummaryState.Contents;
import io.ringsql.storage.schema.SummaryState.Failure;
import io.ringsql.storage.schema.SummaryState.FullRefresh;
import io.ringsql.storage.schema.SummaryState.Generation;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/** Summaries and their changes as bytes. */
public final class SummaryCodec {
  private static final int CREATE = 0;
  private static final int DROP = 1;
  private static final int BEGIN = 2;
  private static final int FINISH = 3;
  private static final int DISCARD = 4;
  private static final int CLEAR = 5;

  private SummaryCodec() {}

  public static Encoder write(Encoder out, Summary summary) {
    SummaryState state = summary.state();
    SavedViewCodec.write(out, summary.definition());
    return SchemaCodec.write(out, summary.shape(), SchemaCodec.RULES_VERSION)
        .writeString(summary.zone().getId())
        .writeOptional(summary.refreshEvery(), every -> out.writeLong(every.toMillis()))
        .writeOptional(summary.gracePeriod(), grace -> out.writeLong(grace.toMillis()))
        .writeBoolean(summary.mayScan())
        .writeVarLong(state.revision())
        .writeOptional(state.current(), current -> write(out, current))
        .writeOptional(state.contents(), contents -> write(out, contents))
        .writeList(state.building(), each -> write(out, each))
        .writeOptional(state.retired(), retired -> write(out, retired))
        .writeOptional(state.failure(), failure -> write(out, failure));
  }

  public static Summary read(Decoder in) {
    return new Summary(
        SavedViewCodec.read(in),
        SchemaCodec.readTable(in, SchemaCodec.RULES_VERSION),
        ZoneId.of(in.readString()),
        in.readBoolean() ? Duration.ofMillis(in.readLong()) : null,
        in.readBoolean() ? Duration.ofMillis(in.readLong()) : null,
        in.readBoolean(),
        new SummaryState(
            in.readVarLong(),
            in.readBoolean() ? readGeneration(in) : null,
            in.readBoolean() ? readContents(in) : null,
            in.readList(() -> readGeneration(in)),
            in.readBoolean() ? readGeneration(in) : null,
            in.readBoolean() ? readFailure(in) : null));
  }

  static Encoder write(Encoder out, SummaryChange change) {
    out.writeString(change.keyspace()).writeString(change.name());
    if (change instanceof SummaryChange.Create create) {
      return write(out.writeByte(CREATE), create.summary()).writeBoolean(create.ifNotExists());
    } else if (change instanceof SummaryChange.Drop drop) {
      return out.writeByte(DROP).writeBoolean(drop.ifExists());
    } else if (change instanceof SummaryChange.Begin begin) {
      return write(out.writeByte(BEGIN).writeLong(begin.token()), begin.now())
          .writeOptional(begin.ifRevision(), out::writeVarLong);
    } else if (change instanceof SummaryChange.Finish finish) {
      return write(out.writeByte(FINISH).writeLong(finish.token()), finish.contents())
          .writeBoolean(finish.keepsOld());
    } else if (change instanceof SummaryChange.Discard discard) {
      return out.writeByte(DISCARD)
          .writeLong(discard.token())
          .writeOptional(discard.failure(), failure -> write(out, failure));
    }
    return out.writeByte(CLEAR);
  }

  static SummaryChange readChange(Decoder in) {
    String keyspace = in.readString();
    String name = in.readString();
    return switch (in.readByte()) {
      case CREATE -> new SummaryChange.Create(read(in), in.readBoolean());
      case DROP -> new SummaryChange.Drop(keyspace, name, in.readBoolean());
      case BEGIN ->
          new SummaryChange.Begin(
              keyspace,
              name,
              in.readLong(),
              readTime(in),
              in.readBoolean() ? in.readVarLong() : null);
      case FINISH ->
          new SummaryChange.Finish(
              keyspace, name, in.readLong(), readContents(in), in.readBoolean());
      case DISCARD ->
          new SummaryChange.Discard(
              keyspace, name, in.readLong(), in.readBoolean() ? readFailure(in) : null);
      case CLEAR -> new SummaryChange.Clear(keyspace, name);
      default -> throw in.corrupt("unknown kind of change to a summary");
    };
  }

  private static Encoder write(Encoder out, Generation generation) {
    out.writeLong(generation.token()).writeLong(generation.tableId());
    return write(out.writeVarLong(generation.revision()), generation.began());
  }

  private static Generation readGeneration(Decoder in) {
    return new Generation(in.readLong(), in.readLong(), in.readVarLong(), readTime(in));
  }

  private static Encoder write(Encoder out, Contents contents) {
    write(out.writeVarLong(contents.rowCount()), contents.asOf())
        .writeOptional(contents.basis(), basis -> out.writeList(basis, out::writeLong));
    write(out, contents.refreshed()).writeVarLong(contents.lastFull().revision());
    return write(write(out, contents.lastFull().began()), contents.lastFull().ended());
  }

  private static Contents readContents(Decoder in) {
    return new Contents(
        in.readVarLong(),
        readTime(in),
        in.readBoolean() ? in.readList(in::readLong) : null,
        readTime(in),
        new FullRefresh(in.readVarLong(), readTime(in), readTime(in)));
  }

  private static Encoder write(Encoder out, Failure failure) {
    return write(out, failure.time()).writeString(failure.message());
  }

  private static Failure readFailure(Decoder in) {
    return new Failure(readTime(in), in.readString());
  }

  private static Encoder write(Encoder out, Instant time) {
    return out.writeLong(time.getEpochSecond()).writeVarLong(time.getNano());
  }

  private static Instant readTime(Decoder in) {
    return Instant.ofEpochSecond(in.readLong(), in.readVarLong());
  }
}
