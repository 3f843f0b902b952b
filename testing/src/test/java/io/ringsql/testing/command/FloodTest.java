package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.socket.Credentials;
import io.ringsql.storage.ring.socket.EventLoops;
import io.ringsql.storage.ring.socket.SocketTransport;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node process with a small heap, and clients that ask for several times that at once. */
class FloodTest {
  private static final int CLIENTS = 3;
  private static final int REQUESTS_EACH = 30;
  private static final int UNREAD_PAGES = 150;
  private static final String VALUE = "x".repeat(900_000);
  private static final RequestOptions OPTIONS =
      new RequestOptions(StoreConsistency.QUORUM, Duration.ofSeconds(60));

  @Test
  void floodEndsInAnswersOrRefusals(@TempDir Path folder) throws Exception {
    String address = Commands.freeAddresses(1).get(0);
    List<Store> clients = new ArrayList<>();
    try (Commands commands = new Commands(folder)) {
      String data = folder.resolve("node").toString();
      Commands.Started node =
          commands.startWithHeap("64m", "node", "--data", data, "--listen", address).ready();
      for (int i = 0; i < CLIENTS; i++) {
        clients.add(new StoreTarget("ring", address).open(Sandbox.TIMEOUT));
      }
      Sandbox box = new Sandbox(clients.get(0));
      Table table = box.createEvents();
      box.write(Sandbox.insert(table, 1, "read", 0, VALUE));

      askForManyPagesAtOnce(Address.parse(address), Sandbox.partition(table, "read"));

      List<Runnable> outcomes = new ArrayList<>();
      for (Store client : clients) {
        client.refreshSchema(Sandbox.TIMEOUT);
        for (int i = 0; i < REQUESTS_EACH; i++) {
          Mutation insert = Sandbox.insert(table, 1, "k" + outcomes.size(), 0, VALUE);
          outcomes.add(client.write(List.of(insert), OPTIONS)::join);
          Pages read = client.read(Sandbox.partition(table, "read"), OPTIONS);
          outcomes.add(() -> assertThat(read.next().rows()).hasSize(1));
        }
      }

      assertThat(outcomes.stream().filter(FloodTest::isAnswered).count()).isPositive();
      assertThat(box.read(Sandbox.partition(table, "read"), "c")).containsExactly(0);
      assertThat(Files.readString(node.err())).doesNotContain("OutOfMemoryError");
    } finally {
      clients.forEach(Store::close);
    }
  }

  /**
   * The driver paces itself, so this speaks the protocol by hand, and reads nothing for a while.
   */
  private static void askForManyPagesAtOnce(Address node, ReadRequest row) throws Exception {
    long epoch;
    try (EventLoops loops = new EventLoops("flood", 1)) {
      Deadline deadline = Deadline.after(Sandbox.TIMEOUT, System::nanoTime);
      epoch =
          SocketTransport.discover(loops, Credentials.ofClient(Map.of()), List.of(node), deadline)
              .answer()
              .as(Response.Described.class)
              .metadata()
              .epoch();
    }
    byte[] read =
        MessageCodec.encode(
            new Request.Read(
                epoch, StoreConsistency.ONE, ReadCodec.encode(row), new byte[0], true));
    try (Socket socket = new Socket(node.host(), node.port())) {
      socket.setSoTimeout((int) Sandbox.TIMEOUT.toMillis());
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 1 << 20));
      DataInputStream in = new DataInputStream(socket.getInputStream());
      // The greeting of a client of any ring, then a sign-in with no user.
      out.writeBytes("RingSQL\n");
      out.writeInt(3);
      out.write(new byte[17]);
      writeFrame(out, 0, new byte[1]);
      out.flush();
      in.skipNBytes(29);
      readFrame(in);

      for (int i = 1; i <= UNREAD_PAGES; i++) {
        writeFrame(out, i, read);
      }
      out.flush();
      Thread.sleep(1000);
      for (int i = 1; i <= UNREAD_PAGES; i++) {
        assertThat(readFrame(in).as(Response.Rows.class).count()).isOne();
      }
    }
  }

  private static void writeFrame(DataOutputStream out, int number, byte[] message)
      throws IOException {
    out.writeInt(message.length);
    out.writeInt(number);
    out.writeInt((int) OPTIONS.timeout().toMillis());
    out.write(message);
  }

  private static Response readFrame(DataInputStream in) throws IOException {
    int length = in.readInt();
    in.skipNBytes(8);
    return MessageCodec.decodeResponse(in.readNBytes(length));
  }

  private static boolean isAnswered(Runnable outcome) {
    try {
      outcome.run();
      return true;
    } catch (CompletionException | RingSqlException e) {
      assertThat(RingSqlException.from(e).state()).as("%s", e).isEqualTo(SqlState.OVERLOADED);
      return false;
    }
  }
}
