package io.ringsql.storage.node.consensus;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.disk.LocalData;
import java.io.IOException;
import java.util.Objects;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;

/**
 * Records in RocksDB how far Raft has committed, so that lost Raft files can be detected. Without
 * it, a truncated or deleted log would look like one that is merely behind, and the voter would
 * forget entries that it had acknowledged.
 */
final class RaftCheckpoint {
  private static final String NAME = "raft";

  /**
   * What had been committed, and so must still be in Raft's files.
   *
   * @param group the log entry that last changed the voters, which is empty before there is one
   */
  record State(long term, long index, LogEntryProto group) {
    static final State NOTHING = new State(0, -1, LogEntryProto.getDefaultInstance());

    boolean predates(LogEntryProto otherGroup) {
      return !group.hasConfigurationEntry() || group.getIndex() < otherGroup.getIndex();
    }
  }

  private final LocalData data;
  private final RaftFolder folder;
  private volatile @Nullable State saved;
  private volatile TermIndex applied = TermIndex.valueOf(0, -1);

  RaftCheckpoint(LocalData data, RaftFolder folder) {
    this.data = data;
    this.folder = folder;
    this.saved = data.metadata(NAME).map(RaftCheckpoint::decode).orElse(null);
  }

  /** Returns what was last saved, or null if nothing has been yet. */
  @Nullable State saved() {
    return saved;
  }

  /** Notes a committed entry, for the next save. */
  void applied(TermIndex entry) {
    applied = entry;
  }

  synchronized void save() {
    State before = Objects.requireNonNullElse(saved, State.NOTHING);
    TermIndex last = applied;
    State now =
        new State(
            Math.max(before.term(), last.getTerm()),
            Math.max(before.index(), last.getIndex()),
            folder.group().filter(before::predates).orElse(before.group()));
    if (!now.equals(saved)) {
      Encoder out = new Encoder().writeLong(now.term()).writeLong(now.index());
      data.putMetadata(NAME, out.writeBytes(now.group().toByteArray()).toArray());
      saved = now;
    }
  }

  private static State decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    try {
      return new State(in.readLong(), in.readLong(), LogEntryProto.parseFrom(in.readBytes()));
    } catch (IOException e) {
      throw in.corrupt("the voters cannot be read");
    }
  }
}
