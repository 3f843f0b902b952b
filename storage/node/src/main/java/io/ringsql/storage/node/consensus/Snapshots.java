package io.ringsql.storage.node.consensus;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The state machine's snapshots on disk, one file each. Ratis deletes the log that a snapshot
 * stands for, but syncs neither folders nor the files that it receives, so that is done here.
 */
final class Snapshots extends SimpleStateMachineStorage {
  private @Nullable Path incoming;

  @Override
  public void init(RaftStorage storage) throws IOException {
    super.init(storage);
    incoming = storage.getStorageDir().getTmpDir().toPath();
  }

  void write(TermIndex last, byte[] state) throws IOException {
    File file = getSnapshotFile(last.getTerm(), last.getIndex());
    MD5Hash digest = digest(state);
    // The digest goes first, so that a failed write leaves no snapshot with half of one.
    MD5FileUtil.saveMD5File(file, digest);
    RaftFolder.write(file.toPath(), state);
    sync(file.getParentFile().toPath());
    updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), last));
  }

  byte[] read(SingleFileSnapshotInfo snapshot) throws IOException {
    FileInfo file = snapshot.getFile();
    byte[] state = Files.readAllBytes(file.getPath());
    if (snapshot.hasMd5() && !digest(state).equals(file.getFileDigest())) {
      throw new IOException("The snapshot " + file.getPath() + " is damaged");
    }
    return state;
  }

  /** Syncs a snapshot that has come from the leader, before Ratis moves it into place. */
  void syncIncoming() throws IOException {
    try (Stream<Path> paths = Files.walk(requireNonNull(incoming))) {
      for (Path path : paths.toList()) {
        sync(path);
      }
    }
  }

  /** Syncs the move, by which the folder of snapshots was replaced with the incoming one. */
  void syncInstalled() throws IOException {
    sync(requireNonNull(incoming).resolve(".."));
  }

  private static MD5Hash digest(byte[] state) {
    return MD5Hash.newInstance(MD5FileUtil.newMD5().digest(state));
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
