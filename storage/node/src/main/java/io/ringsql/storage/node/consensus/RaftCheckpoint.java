package io.ringsql.storage.node.consensus;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.disk.LocalData;
import java.util.Objects;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;

/**
 * The least that Raft's files must hold, kept with the rows. Without it, a log that was cut or
 * deleted would look like one that is merely behind, and the voter would forget what it agreed to.
 */
final class RaftCheckpoint {
  private static final String NAME = "raft";

  /**
   * What had been committed, and so can never rightly be gone.
   *
   * @param groupIndex the index of the log entry that last changed the voters, or -1
   * @param groupChecksum of that entry, whose own file has none
   */
  record State(long term, long index, long groupIndex, int groupChecksum) {
    static final State NOTHING = new State(0, -1, -1, 0);
  }

  private final LocalData data;
  private final RaftFolder folder;

  private volatile @Nullable State saved;
  private volatile TermIndex applied = TermIndex.valueOf(0, -1);

  RaftCheckpoint(LocalData data, RaftFolder folder) {
    this.data = data;
    this.folder = folder;
    this.saved =
        data.metadata(NAME)
            .map(Decoder::new)
            .map(in -> new State(in.readLong(), in.readLong(), in.readLong(), in.readInt()))
            .orElse(null);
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
    Optional<LogEntryProto> group =
        folder.group().filter(entry -> entry.getIndex() > before.groupIndex());
    State now =
        new State(
            Math.max(before.term(), last.getTerm()),
            Math.max(before.index(), last.getIndex()),
            group.map(LogEntryProto::getIndex).orElse(before.groupIndex()),
            group.map(RaftFolder::checksum).orElse(before.groupChecksum()));
    if (!now.equals(saved)) {
      Encoder out = new Encoder().writeLong(now.term()).writeLong(now.index());
      data.putMetadata(
          NAME, out.writeLong(now.groupIndex()).writeInt(now.groupChecksum()).toArray());
      saved = now;
    }
  }
}
