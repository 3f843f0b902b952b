package io.ringsql.storage.ring.metadata;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.placement.Ownership;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.placement.TokenRing;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SequenceTable;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The schema and membership that a ring has agreed on through Raft. Each change gives a new value
 * with a higher <em>epoch</em>, so of two values from one cluster, the higher epoch is the newer.
 */
public final class Metadata {
  /**
   * The newest {@linkplain #format format} that this version reads. It reads all older ones too.
   */
  public static final int NEWEST_FORMAT = 4;

  /** The first format with a transaction's commit, and with log entries in fragments. */
  public static final int TRANSACTION_FORMAT = 3;

  /** The first format whose members all have columnar reads and span hashes. */
  public static final int COLUMNAR_FORMAT = 4;

  private static final int ENCODING = 3;

  /** That of format 1, which does not name the ring's format. */
  private static final int FIRST_ENCODING = 2;

  private record Factors(int now, int next) {}

  /** What is computed from the membership alone, and reused while that does not change. */
  private record Layout(TokenRing now, TokenRing next, Map<Factors, Ownership> ownerships) {
    static Layout of(Membership membership) {
      TokenRing now = new TokenRing(membership.members());
      TokenRing next = membership.move() == null ? now : new TokenRing(membership.target());
      return new Layout(now, next, new ConcurrentHashMap<>());
    }
  }

  private final UUID cluster;
  private final int format;
  private final long epoch;
  private final long fence;
  private final Schema schema;
  private final Membership membership;
  private final Layout layout;
  private final Map<Long, Table> tables;
  private final Map<String, Ownership> ownershipByKeyspace = new ConcurrentHashMap<>();

  private Metadata(
      UUID cluster,
      int format,
      long epoch,
      long fence,
      Schema schema,
      Membership membership,
      Layout layout) {
    this.cluster = cluster;
    this.format = format;
    this.epoch = epoch;
    this.fence = fence;
    this.schema = schema;
    this.membership = membership;
    this.layout = layout;
    this.tables =
        Stream.concat(
                schema.storedTables(), schema.keyspaces().keySet().stream().map(SequenceTable::of))
            .collect(Collectors.toMap(Table::id, table -> table, (first, second) -> first));
  }

  /** Returns the first value of a new ring. */
  public static Metadata founding(UUID cluster, Member founder) {
    Membership alone = new Membership(1, List.of(founder), null);
    return new Metadata(cluster, NEWEST_FORMAT, 1, 0, Schema.initial(), alone, Layout.of(alone));
  }

  public Metadata withSchema(Schema changed) {
    return new Metadata(cluster, format, epoch + 1, fence, changed, membership, layout);
  }

  /** Begins a move, or begins it anew with amendments. */
  public Metadata withMove(Move move) {
    return with(new Membership(epoch + 1, membership.members(), move));
  }

  public Metadata withFinished(Address node) {
    Move move = requireNonNull(membership.move());
    List<Address> finished = Stream.concat(move.finished().stream(), Stream.of(node)).toList();
    Move further = new Move(move.target(), move.lost(), move.formerFactors(), finished);
    Membership changed = new Membership(membership.since(), membership.members(), further);
    return new Metadata(cluster, format, epoch + 1, fence, schema, changed, layout);
  }

  public Metadata withMoveEnded() {
    return with(new Membership(epoch + 1, membership.target(), null));
  }

  public Metadata withFence() {
    return new Metadata(cluster, format, epoch + 1, epoch + 1, schema, membership, layout);
  }

  /** Turns a format on. That renews the membership, so no node joins that saw only the old one. */
  public Metadata withFormat(int newer) {
    Membership renewed = new Membership(epoch + 1, membership.members(), membership.move());
    return new Metadata(cluster, newer, epoch + 1, fence, schema, renewed, layout);
  }

  private Metadata with(Membership changed) {
    return new Metadata(cluster, format, epoch + 1, fence, schema, changed, Layout.of(changed));
  }

  public UUID cluster() {
    return cluster;
  }

  /**
   * Returns the newest storage format that members may send to each other, or put in Raft's log.
   */
  public int format() {
    return format;
  }

  /** Refuses a node that reads formats only up to {@code newest}, if the ring's is newer. */
  public void checkReadable(int newest) {
    if (format > newest) {
      throw SqlState.WRONG_STATE.error(
          "The ring uses format %d, but this version of RingSQL reads only up to format %d. Upgrade this node",
          format, newest);
    }
  }

  public long epoch() {
    return epoch;
  }

  /**
   * Returns the epoch of the last fence. Replicas refuse writes sent under an earlier epoch, since
   * a tombstone that would have hidden them may have been purged.
   */
  public long fence() {
    return fence;
  }

  public Schema schema() {
    return schema;
  }

  public Membership membership() {
    return membership;
  }

  /** Returns the token ring of the current members, without any node that is still joining. */
  public TokenRing placement() {
    return layout.now();
  }

  public boolean hasTable(long id) {
    return tables.containsKey(id);
  }

  public Table table(long id) {
    Table table = tables.get(id);
    if (table == null) {
      throw SqlState.SCHEMA_CHANGED.error("The table was dropped or truncated while in use");
    }
    return table;
  }

  public Ownership ownership(String keyspace) {
    Ownership known = ownershipByKeyspace.get(keyspace);
    return known != null
        ? known
        : ownershipByKeyspace.computeIfAbsent(keyspace, this::findOwnership);
  }

  private Ownership findOwnership(String keyspace) {
    int factor = schema.keyspace(keyspace).replication().factor();
    Move move = membership.move();
    int former = move == null ? factor : move.formerFactors().getOrDefault(keyspace, factor);
    return layout
        .ownerships()
        .computeIfAbsent(
            new Factors(former, factor),
            factors -> new Ownership(layout.now(), factors.now(), layout.next(), factors.next()));
  }

  public Replicas replicas(String keyspace, long token) {
    return ownership(keyspace).replicas(token);
  }

  /**
   * Returns this value as bytes. They are kept on disk too, and start with their encoding's
   * version.
   */
  public byte[] encode() {
    Encoder out = new Encoder().writeByte(ENCODING).writeVarLong(format);
    out.writeUuid(cluster)
        .writeVarLong(epoch)
        .writeVarLong(fence)
        .writeBytes(SchemaCodec.encode(schema));
    out.writeVarLong(membership.since());
    out.writeList(membership.members(), member -> member.write(out));
    return out.writeOptional(membership.move(), move -> move.write(out)).toArray();
  }

  public static Metadata decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    boolean first = bytes.length > 0 && bytes[0] == FIRST_ENCODING;
    in.expectFormat(first ? FIRST_ENCODING : ENCODING, "The ring's metadata");
    int format = first ? 1 : in.readVarInt();
    UUID cluster = in.readUuid();
    long epoch = in.readVarLong();
    long fence = in.readVarLong();
    Schema schema = SchemaCodec.decodeSchema(in.readBytes());
    Membership membership =
        new Membership(
            in.readVarLong(),
            in.readList(() -> Member.read(in)),
            in.readBoolean() ? Move.read(in) : null);
    in.expectEnd();
    return new Metadata(cluster, format, epoch, fence, schema, membership, Layout.of(membership));
  }
}
