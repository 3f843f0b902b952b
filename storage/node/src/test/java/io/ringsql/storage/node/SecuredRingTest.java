package io.ringsql.storage.node;

import static io.ringsql.storage.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.socket.Credentials;
import io.ringsql.storage.ring.socket.EventLoops;
import io.ringsql.storage.ring.socket.SocketTransport;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.NodeTrust;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.security.TestCertificates;
import io.ringsql.storage.security.Tls;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes that share a keystore and a file of users. */
class SecuredRingTest {
  private static final String PASSWORD = TestCertificates.PASSWORD;
  private static final String SECRET = "corr\u00e9ct horse";

  @TempDir static Path folder;
  private static Path keystore;
  private static Path otherKeystore;
  private static Path users;
  private static final List<Node> nodes = new ArrayList<>();

  @BeforeAll
  static void start() throws Exception {
    keystore = TestCertificates.keystore(folder, "ring");
    otherKeystore = TestCertificates.keystore(folder, "other");
    users = folder.resolve("users");
    UserFile.put(users, "ann", SECRET);
    Protection shared = protection(keystore, NodeTrust.ofHolders(keystore, PASSWORD));
    nodes.add(startNode(TestRing.freeAddress(), null, shared));
    nodes.add(startNode(TestRing.freeAddress(), seed(), shared));
  }

  @AfterAll
  static void stop() {
    nodes.parallelStream().forEach(Node::close);
  }

  /** With two voters, the schema changes only if Raft gets through. */
  @Test
  void userChangesTheSchemaAndWritesToBothNodes() {
    try (Store store = open(options())) {
      Sandbox box = new Sandbox(store);
      Table table = box.createEvents();
      String large = "x".repeat(3 << 20);
      box.write(Sandbox.insert(table, 1, "k", 1, large));

      assertThat(box.read(Sandbox.partition(table, "k"), "a").equals(List.of(large))).isTrue();
      assertThat(nodes).allMatch(node -> node.requestCounts().writesServed() > 0);
    }
  }

  @Test
  void wrongOrMissingPasswordIsRefusedAndNotRepeated() {
    assertFails(SqlState.INVALID_CREDENTIALS, () -> open(options("password", "guessed")))
        .hasMessageNotContaining("guessed");
    assertFails(SqlState.INVALID_CREDENTIALS, () -> open(options("user", "")));
  }

  @Test
  void userWithAListOfRightsIsRefused() throws IOException {
    UserFile.put(users, "cy", SECRET, Rights.of(List.of("*.*"), List.of()));
    assertFails(SqlState.NOT_PERMITTED, () -> open(options("user", "cy")))
        .hasMessageContaining("only a server");
  }

  @Test
  void removedUserLosesAnOpenConnection() throws IOException {
    String annsLine =
        Files.readAllLines(users).stream()
            .filter(line -> line.startsWith("ann:"))
            .findFirst()
            .orElseThrow();
    Files.write(users, List.of(annsLine, annsLine.replace("ann:", "bob:")));
    try (Store store = open(options("user", "bob"))) {
      UserFile.remove(users, "bob");
      Deadline deadline = deadline();

      assertFails(
          SqlState.INVALID_CREDENTIALS,
          () -> {
            while (!deadline.hasPassed()) {
              store.refreshSchema(Sandbox.TIMEOUT);
              Thread.sleep(20);
            }
          });
    }
  }

  @Test
  void clientWithoutTlsIsToldToUseIt() {
    assertFails(SqlState.CANNOT_CONNECT, () -> open(Map.of("user", "ann", "password", SECRET)))
        .hasMessageContaining("set tls=true");
  }

  @Test
  void clientChecksTheCertificateAndItsHostName() {
    assertFails(
            SqlState.CANNOT_CONNECT, () -> open(options("truststore", otherKeystore.toString())))
        .hasMessageContaining("truststore");
    String otherName = seed().replace("127.0.0.1", "localhost");
    assertFails(
            SqlState.CANNOT_CONNECT,
            () -> new StoreTarget("ring", otherName, options()).open(Sandbox.TIMEOUT))
        .hasMessageContaining("matching localhost");
  }

  @Test
  void userMayNotAskWhatOnlyNodesMay() {
    Response answer = ask(Credentials.ofClient(options()), new Request.Fence()).answer();

    assertFails(SqlState.NOT_PERMITTED, () -> answer.as(Response.Done.class));
  }

  @Test
  void nodeWithoutATrustedCertificateIsNotLetIn() {
    Protection stranger = protection(otherKeystore, NodeTrust.of(keystore, PASSWORD));

    assertThat(ask(Credentials.ofNode(stranger), Request.PING).answers()).isEmpty();
    assertFails(
            SqlState.CANNOT_CONNECT,
            () -> startNode(TestRing.freeAddress(), seed(), Protection.NONE))
        .hasMessageContaining("give --tls-keystore");
  }

  @Test
  void callerWithNoCertificateCannotClaimToBeANode() throws IOException {
    try (Socket socket = dial(Tls.forClient(options()), Address.parse(seed()).port())) {
      ByteBuffer greeting = ByteBuffer.allocate(29).put("RingSQL\n".getBytes(UTF_8)).putInt(2);
      socket.getOutputStream().write(greeting.put(28, (byte) 1).array());

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("must show its certificate");
    }
  }

  @Test
  void raftPortSpeaksOnlyToNodes() {
    NodeTrust ring = NodeTrust.of(keystore, PASSWORD);

    assertThat(raftAnswers(protection(keystore, ring).betweenNodes())).isTrue();
    assertThat(raftAnswers(protection(otherKeystore, ring).betweenNodes())).isFalse();
    assertThat(raftAnswers(Tls.forClient(options()))).isFalse();
  }

  @Test
  void nodeRefusesToStartWithProtectionThatCannotWork() {
    String address = TestRing.freeAddress();
    Protection usersAlone = new Protection(null, new Users(users), true);
    Protection untrusted = protection(keystore, NodeTrust.of(otherKeystore, PASSWORD));
    Protection sound = protection(keystore, NodeTrust.of(keystore, PASSWORD));

    assertFails(SqlState.INVALID_PROPERTY, () -> startNode(address, null, usersAlone))
        .hasMessageContaining("--users only with --tls-keystore");
    assertFails(SqlState.INVALID_PROPERTY, () -> startNode(address, null, untrusted))
        .hasMessageContaining("--tls-truststore");
    assertFails(
            SqlState.INVALID_PROPERTY,
            () -> startNode(address.replace("0.1:", "0.2:"), null, sound))
        .hasMessageContaining("must name 127.0.0.2");
  }

  /** An HTTP/2 server speaks first, once it has accepted the handshake. */
  private static boolean raftAnswers(SSLContext tls) {
    try (SSLSocket socket = dial(tls, Address.parse(seed()).port() + 1)) {
      var parameters = socket.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {"h2"});
      socket.setSSLParameters(parameters);
      return socket.getInputStream().read() >= 0;
    } catch (IOException refused) {
      return false;
    }
  }

  private static SSLSocket dial(SSLContext tls, int port) throws IOException {
    Socket socket = tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout((int) Sandbox.TIMEOUT.toMillis());
    return (SSLSocket) socket;
  }

  private static QuorumCall.Result ask(Credentials credentials, Request request) {
    List<Address> first = List.of(Address.parse(seed()));
    try (EventLoops loops = new EventLoops("secured-test", 1);
        SocketTransport transport = new SocketTransport(loops, credentials, new UUID(0, 0))) {
      return new QuorumCall(transport, first, request, deadline(), answer -> true).askAll(1).join();
    }
  }

  private static Protection protection(Path keys, NodeTrust trust) {
    return new Protection(Tls.keys(keys, PASSWORD), trust, new Users(users), false);
  }

  private static Node startNode(String address, String seed, Protection protection) {
    Path data = folder.resolve(address.replace(':', '-'));
    return Node.start(new NodeConfig(data, address, seed, 16, protection, RepairConfig.DEFAULT));
  }

  private static String seed() {
    return nodes.get(0).address();
  }

  private static Map<String, String> options() {
    return options("user", "ann");
  }

  private static Map<String, String> options(String name, String value) {
    Map<String, String> options =
        new HashMap<>(Map.of("tls", "true", "user", "ann", "password", SECRET));
    options.putAll(Map.of("truststore", keystore.toString(), "truststorepassword", PASSWORD));
    options.put(name, value);
    return options;
  }

  private static Store open(Map<String, String> options) {
    return new StoreTarget("ring", seed(), options).open(Sandbox.TIMEOUT);
  }

  private static Deadline deadline() {
    return Deadline.after(Sandbox.TIMEOUT, System::nanoTime);
  }
}
