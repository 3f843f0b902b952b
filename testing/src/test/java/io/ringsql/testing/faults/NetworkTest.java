package io.ringsql.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
@Timeout(60)
class NetworkTest {
  @Test
  void cutsOneDirectionOfOnePair() throws IOException {
    try (Network network = new Network(ProcessHandle.current().pid());
        ServerSocket node = new ServerSocket()) {
      network.add(1);
      network.add(2);
      node.bind(network.endpoint(1, 1));
      try (Socket peer = dial(network, 2);
          Socket fromPeer = node.accept();
          Socket client = dial(network, Network.CLIENT);
          Socket fromClient = node.accept()) {
        network.silence(2, 1);
        peer.getOutputStream().write(7);
        assertCarries(fromPeer, peer);
        assertCarries(client, fromClient);
        fromPeer.setSoTimeout(100);
        assertThatThrownBy(fromPeer.getInputStream()::read)
            .isInstanceOf(SocketTimeoutException.class);

        network.heal();
        fromPeer.setSoTimeout(0);
        assertThat(fromPeer.getInputStream().read()).isEqualTo(7);

        network.refuse(2, 1);
        assertThat(peer.getInputStream().read()).isEqualTo(-1);
        try (Socket again = dial(network, 2)) {
          assertThat(again.getInputStream().read()).isEqualTo(-1);
        }
        assertCarries(client, fromClient);
      }
    }
  }

  private static Socket dial(Network network, int process) throws IOException {
    Socket socket = new Socket();
    socket.connect(network.endpoint(process, 1));
    return socket;
  }

  private static void assertCarries(Socket from, Socket to) throws IOException {
    from.getOutputStream().write(1);
    assertThat(to.getInputStream().read()).isEqualTo(1);
  }
}
