package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.write.WriteClock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalLong;

/** Requests and responses as bytes: one for the kind, then the fields in order. */
public final class MessageCodec {
  private static final int DESCRIBE = 0;
  private static final int CHANGE_SCHEMA = 1;
  private static final int READ = 2;
  private static final int WRITE = 3;
  private static final int REPLICA_READ = 4;
  private static final int REPLICA_WRITE = 5;
  private static final int HINT = 6;
  private static final int ANNOUNCE = 7;
  private static final int PROPOSE = 8;
  private static final int PREPARE_MOVE = 9;
  private static final int FIND_LEADER = 10;
  private static final int DECIDE = 11;
  private static final int FENCE = 12;
  private static final int PURGE = 13;
  private static final int ASK_STATUS = 14;
  private static final int REPAIR = 15;
  private static final int REMOVE_MEMBER = 16;
  private static final int HEARTBEAT = 17;
  private static final int ASK_TIME = 18;
  private static final int DECIDE_TRANSACTION = 19;
  private static final int ESTIMATE_SIZE = 20;
  private static final int READ_COLUMNAR = 21;
  private static final int HASH_SPANS = 22;
  private static final int HASH_DEAD_ROWS = 23;

  private static final int DONE = 0;
  private static final int DESCRIBED = 1;
  private static final int STALE = 2;
  private static final int ROWS = 3;
  private static final int ENTRIES = 4;
  private static final int NOT_LEADER = 5;
  private static final int FAILURE = 6;
  private static final int DECIDED = 7;
  private static final int STATUS = 8;
  private static final int REPAIRING = 9;
  private static final int ALIVE = 10;
  private static final int TIME = 11;
  private static final int SIZE = 12;
  private static final int HASHES = 13;

  /** Room for the small fields around a payload. */
  private static final int SLACK = 64;

  private static final List<StoreConsistency> LEVELS = List.of(StoreConsistency.values());
  private static final List<Request.RemoveMember.Mode> REMOVAL_MODES =
      List.of(Request.RemoveMember.Mode.values());

  private MessageCodec() {}

  public static byte[] encode(Request request) {
    return checked(write(request));
  }

  public static byte[] encode(Response response) {
    return checked(write(response));
  }

  /** Returns the oldest version of the protocol that has an encoded request. */
  public static int versionOf(byte[] request) {
    return switch (request[0]) {
      case READ_COLUMNAR, HASH_SPANS, HASH_DEAD_ROWS -> 5;
      case ESTIMATE_SIZE -> 4;
      default -> 3;
    };
  }

  public static Request decodeRequest(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    Request request =
        switch (in.readByte()) {
          case DESCRIBE -> new Request.Describe(in.readVarLong());
          case CHANGE_SCHEMA ->
              new Request.ChangeSchema(in.readUuid(), SchemaCodec.decodeChange(in.readBytes()));
          case READ, READ_COLUMNAR ->
              new Request.Read(
                  in.readVarLong(),
                  in.readOneOf(LEVELS),
                  in.readBytes(),
                  in.readBytes(),
                  bytes[0] == READ_COLUMNAR);
          case WRITE -> new Request.Write(in.readVarLong(), in.readOneOf(LEVELS), in.readBytes());
          case REPLICA_READ ->
              new Request.ReplicaRead(
                  in.readVarLong(),
                  in.readBytes(),
                  in.readBytes(),
                  in.readVarInt(),
                  in.readBoolean());
          case REPLICA_WRITE ->
              new Request.ReplicaWrite(
                  in.readVarLong(), in.readList(in::readVarLong), in.readBytes(), in.readBoolean());
          case HINT ->
              new Request.Hint(in.readVarLong(), in.readList(in::readVarLong), in.readBytes());
          case ANNOUNCE -> new Request.Announce(Metadata.decode(in.readBytes()));
          case PROPOSE -> new Request.Propose(in.readBytes());
          case PREPARE_MOVE -> new Request.PrepareMove(in.readVarLong());
          case FENCE -> new Request.Fence();
          case PURGE ->
              new Request.Purge(
                  in.readVarLong(),
                  in.readVarLong(),
                  Instant.ofEpochMilli(in.readLong()),
                  in.readBytes());
          case ASK_STATUS -> new Request.Status();
          case REPAIR -> new Request.Repair(in.readUuid(), in.readList(() -> Address.read(in)));
          case HEARTBEAT -> new Request.Heartbeat(in.readVarLong());
          case ESTIMATE_SIZE -> SizeCodec.readRequest(in);
          case HASH_SPANS ->
              new Request.HashSpans(in.readVarLong(), in.readVarLong(), FieldCodec.readRanges(in));
          case HASH_DEAD_ROWS ->
              new Request.HashDeadRows(
                  in.readVarLong(),
                  in.readBytes(),
                  in.readBytes(),
                  in.readBytes(),
                  Instant.ofEpochMilli(in.readLong()));
          case ASK_TIME -> new Request.AskTime();
          case REMOVE_MEMBER ->
              new Request.RemoveMember(in.readUuid(), in.readUuid(), in.readOneOf(REMOVAL_MODES));
          case FIND_LEADER -> new Request.FindLeader();
          case DECIDE ->
              new Request.Decide(in.readVarLong(), in.readOneOf(LEVELS), in.readBytes(), 0);
          case DECIDE_TRANSACTION ->
              new Request.Decide(
                  in.readVarLong(), in.readOneOf(LEVELS), in.readBytes(), in.readVarInt());
          default -> throw in.corrupt("unknown kind of request");
        };
    in.expectEnd();
    return request;
  }

  public static Response decodeResponse(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    Response response =
        switch (in.readByte()) {
          case DONE -> new Response.Done();
          case DESCRIBED -> new Response.Described(Metadata.decode(in.readBytes()));
          case STALE -> new Response.Stale(Metadata.decode(in.readBytes()), in.readBoolean());
          case ROWS ->
              new Response.Rows(
                  in.readVarInt(),
                  in.readBytes(),
                  in.readVarLong(),
                  in.readBytes(),
                  in.readList(() -> Address.read(in)));
          case ENTRIES -> new Response.Entries(in.readBytes());
          case STATUS -> new Response.Status(HealthCodec.read(in));
          case ALIVE ->
              new Response.Alive(
                  in.readBoolean() ? Metadata.decode(in.readBytes()) : null,
                  in.readBoolean(),
                  ClockReading.read(in),
                  in.readList(() -> Watermark.read(in)),
                  in.readVarInt());
          case TIME ->
              new Response.Time(
                  Instant.EPOCH.plus(in.readLong(), ChronoUnit.MICROS), in.readBoolean());
          case REPAIRING ->
              new Response.Repairing(in.readBoolean(), in.readVarInt(), in.readVarLong());
          case SIZE -> new Response.Size(SizeCodec.readSize(in));
          case HASHES -> new Response.Hashes(in.readList(() -> in.readRaw(in.readVarInt())));
          case NOT_LEADER -> new Response.NotLeader();
          case FAILURE -> new Response.Failure(SqlState.ofCode(in.readString()), in.readString());
          case DECIDED ->
              new Response.Decided(
                  in.readBoolean() ? OptionalLong.of(in.readLong()) : OptionalLong.empty());
          default -> throw in.corrupt("unknown kind of response");
        };
    in.expectEnd();
    return response;
  }

  private static Encoder write(Request request) {
    if (request instanceof Request.Read read) {
      return start(read.columnar() ? READ_COLUMNAR : READ, read.query().length)
          .writeVarLong(read.epoch())
          .writeVarLong(LEVELS.indexOf(read.consistency()))
          .writeBytes(read.query())
          .writeBytes(read.position());
    }
    if (request instanceof Request.Write write) {
      return start(WRITE, write.mutations().length)
          .writeVarLong(write.epoch())
          .writeVarLong(LEVELS.indexOf(write.consistency()))
          .writeBytes(write.mutations());
    }
    if (request instanceof Request.ReplicaRead read) {
      return start(REPLICA_READ, read.query().length)
          .writeVarLong(read.epoch())
          .writeBytes(read.query())
          .writeBytes(read.position())
          .writeVarLong(read.budget())
          .writeBoolean(read.digestOnly());
    }
    if (request instanceof Request.ReplicaWrite write) {
      Encoder out = start(REPLICA_WRITE, write.entries().length);
      return out.writeVarLong(write.epoch())
          .writeList(write.tables(), out::writeVarLong)
          .writeBytes(write.entries())
          .writeBoolean(write.accepted());
    }
    if (request instanceof Request.Decide decide) {
      Encoder out =
          start(decide.parts() == 0 ? DECIDE : DECIDE_TRANSACTION, decide.commit().length)
              .writeVarLong(decide.epoch())
              .writeVarLong(LEVELS.indexOf(decide.consistency()))
              .writeBytes(decide.commit());
      return decide.parts() == 0 ? out : out.writeVarLong(decide.parts());
    }
    return writeUpkeep(request);
  }

  private static Encoder writeUpkeep(Request request) {
    if (request instanceof Request.Heartbeat heartbeat) {
      return start(HEARTBEAT, 0).writeVarLong(heartbeat.knownEpoch());
    }
    if (request instanceof Request.EstimateSize estimate) {
      return SizeCodec.write(start(ESTIMATE_SIZE, 0), estimate);
    }
    if (request instanceof Request.HashDeadRows dead) {
      return start(HASH_DEAD_ROWS, dead.query().length)
          .writeVarLong(dead.epoch())
          .writeBytes(dead.query())
          .writeBytes(dead.from())
          .writeBytes(dead.until())
          .writeLong(dead.now().toEpochMilli());
    }
    if (request instanceof Request.HashSpans hash) {
      Encoder out = start(HASH_SPANS, 0).writeVarLong(hash.epoch()).writeVarLong(hash.table());
      return FieldCodec.writeRanges(out, hash.spans());
    }
    if (request instanceof Request.AskTime) {
      return start(ASK_TIME, 0);
    }
    if (request instanceof Request.FindLeader) {
      return start(FIND_LEADER, 0);
    }
    if (request instanceof Request.Describe describe) {
      return start(DESCRIBE, 0).writeVarLong(describe.knownEpoch());
    }
    if (request instanceof Request.ChangeSchema change) {
      return start(CHANGE_SCHEMA, 0)
          .writeUuid(change.id())
          .writeBytes(SchemaCodec.encode(change.change()));
    }
    if (request instanceof Request.Hint hint) {
      Encoder out = start(HINT, hint.entries().length);
      return out.writeVarLong(hint.epoch())
          .writeList(hint.tables(), out::writeVarLong)
          .writeBytes(hint.entries());
    }
    if (request instanceof Request.PrepareMove prepare) {
      return start(PREPARE_MOVE, 0).writeVarLong(prepare.since());
    }
    if (request instanceof Request.Purge purge) {
      return start(PURGE, purge.garbage().length)
          .writeVarLong(purge.fence())
          .writeVarLong(purge.since())
          .writeLong(purge.before().toEpochMilli())
          .writeBytes(purge.garbage());
    }
    if (request instanceof Request.Repair repair) {
      Encoder out = start(REPAIR, 0).writeUuid(repair.id());
      return out.writeList(repair.without(), node -> node.write(out));
    }
    if (request instanceof Request.RemoveMember removeMember) {
      return start(REMOVE_MEMBER, 0)
          .writeUuid(removeMember.id())
          .writeUuid(removeMember.member())
          .writeVarLong(REMOVAL_MODES.indexOf(removeMember.mode()));
    }
    if (request instanceof Request.Announce announce) {
      return start(ANNOUNCE, 0).writeBytes(announce.metadata().encode());
    }
    if (request instanceof Request.Propose propose) {
      return start(PROPOSE, 0).writeBytes(propose.command());
    }
    return start(request instanceof Request.Fence ? FENCE : ASK_STATUS, 0);
  }

  private static Encoder write(Response response) {
    if (response instanceof Response.Done) {
      return start(DONE, 0);
    }
    if (response instanceof Response.Rows rows) {
      Encoder out = start(ROWS, rows.fields().length + rows.next().length);
      return out.writeVarLong(rows.count())
          .writeBytes(rows.fields())
          .writeVarLong(rows.examined())
          .writeBytes(rows.next())
          .writeList(rows.asked(), node -> node.write(out));
    }
    if (response instanceof Response.Entries entries) {
      return start(ENTRIES, entries.bytes().length).writeBytes(entries.bytes());
    }
    if (response instanceof Response.Decided decided) {
      Encoder out = start(DECIDED, 0).writeBoolean(decided.timestamp().isPresent());
      decided.timestamp().ifPresent(out::writeLong);
      return out;
    }
    if (response instanceof Response.Described described) {
      return start(DESCRIBED, 0).writeBytes(described.metadata().encode());
    }
    if (response instanceof Response.Stale stale) {
      return start(STALE, 0)
          .writeBytes(stale.metadata().encode())
          .writeBoolean(stale.partlyApplied());
    }
    if (response instanceof Response.Failure failure) {
      return start(FAILURE, 0).writeString(failure.state().code()).writeString(failure.message());
    }
    if (response instanceof Response.Status status) {
      return HealthCodec.write(start(STATUS, 0), status.health());
    }
    if (response instanceof Response.Alive alive) {
      Encoder out = start(ALIVE, 0);
      out.writeOptional(alive.newer(), newer -> out.writeBytes(newer.encode()));
      alive.clock().write(out.writeBoolean(alive.faulty()));
      return out.writeList(alive.watermarks(), mark -> mark.write(out))
          .writeVarLong(alive.newestFormat());
    }
    if (response instanceof Response.Hashes spans) {
      Encoder out = start(HASHES, 0);
      return out.writeList(spans.hashes(), hash -> out.writeBytes(hash.toArray()));
    }
    if (response instanceof Response.Size size) {
      return SizeCodec.write(start(SIZE, 0), size.size());
    }
    if (response instanceof Response.Time time) {
      return start(TIME, 0).writeLong(WriteClock.micros(time.now())).writeBoolean(time.agreed());
    }
    if (response instanceof Response.Repairing repair) {
      return start(REPAIRING, 0)
          .writeBoolean(repair.finished())
          .writeVarLong(repair.percent())
          .writeVarLong(repair.repaired());
    }
    return start(NOT_LEADER, 0);
  }

  private static Encoder start(int kind, int payloadBytes) {
    return new Encoder(payloadBytes + SLACK).writeByte(kind);
  }

  private static byte[] checked(Encoder message) {
    Limit.RING_MESSAGE_BYTES.check(message.size());
    return message.toArray();
  }
}
