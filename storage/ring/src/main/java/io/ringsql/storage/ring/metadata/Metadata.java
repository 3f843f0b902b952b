package io.ringsql.storage.ring.metadata;

import static java.util.stream.Collectors.joining;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Ids;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.placement.Placement;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that a ring has agreed on. Of two values from one cluster, the higher epoch is the newer. */
public final class Metadata {
  private static final int FORMAT = 1;

  private final UUID cluster;
  private final long epoch;
  private final Schema schema;
  private final Membership membership;
  private final Placement placement;
  private final Map<Long, Table> tables;

  private Metadata(
      UUID cluster, long epoch, Schema schema, Membership membership, Placement placement) {
    this.cluster = cluster;
    this.epoch = epoch;
    this.schema = schema;
    this.membership = membership;
    this.placement = placement;
    this.tables = schema.tables().collect(Collectors.toMap(Table::id, table -> table));
  }

  /** Returns the first value of a new ring. */
  public static Metadata founding(UUID cluster, Member founder) {
    Membership alone = new Membership(1, List.of(founder), null);
    return new Metadata(cluster, 1, Schema.initial(), alone, new Placement(alone.members()));
  }

  public Metadata withSchema(Schema changed) {
    return new Metadata(cluster, epoch + 1, changed, membership, placement);
  }

  public Metadata withMembers(List<Member> members, @Nullable UUID joining) {
    Membership changed = new Membership(epoch + 1, members, joining);
    return new Metadata(cluster, epoch + 1, schema, changed, new Placement(members));
  }

  public UUID cluster() {
    return cluster;
  }

  public long epoch() {
    return epoch;
  }

  public Schema schema() {
    return schema;
  }

  public Membership membership() {
    return membership;
  }

  public Placement placement() {
    return placement;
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

  /** Returns the replication factor of a keyspace. */
  public int factor(String keyspace) {
    return schema.keyspace(keyspace).replication().factor();
  }

  public Placement.Replicas replicas(String keyspace, long token) {
    return placement.replicas(token, factor(keyspace));
  }

  /** Returns this value as bytes. They are kept on disk too, and start with a format version. */
  public byte[] encode() {
    Encoder out = new Encoder().writeByte(FORMAT);
    Ids.write(out, cluster).writeVarLong(epoch).writeBytes(SchemaCodec.encode(schema));
    out.writeVarLong(membership.since());
    out.writeList(membership.members(), member -> member.write(out));
    UUID joining = membership.joining();
    out.writeBoolean(joining != null);
    return (joining == null ? out : Ids.write(out, joining)).toArray();
  }

  public static Metadata decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    int format = in.readByte();
    if (format != FORMAT) {
      throw SqlState.UNSUPPORTED.error(
          "The ring's metadata has format %d, but this version of RingSQL reads format %d",
          format, FORMAT);
    }
    UUID cluster = Ids.read(in);
    long epoch = in.readVarLong();
    Schema schema = SchemaCodec.decodeSchema(in.readBytes());
    Membership membership =
        new Membership(
            in.readVarLong(),
            in.readList(() -> Member.read(in)),
            in.readBoolean() ? Ids.read(in) : null);
    in.expectEnd();
    return new Metadata(cluster, epoch, schema, membership, new Placement(membership.members()));
  }
}
