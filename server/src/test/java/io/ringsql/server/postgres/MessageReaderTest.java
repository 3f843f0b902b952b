package io.ringsql.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class MessageReaderTest {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Random random = new Random(18);
  private final BodyBudget budget = new BodyBudget();
  private final List<ByteBuf> pieces = new ArrayList<>();

  @AfterEach
  void allMemoryIsGivenBack() {
    timer.shutdownNow();
    assertThat(pieces).isNotEmpty().allMatch(piece -> piece.refCnt() == 0);
    assertThat(budget.used()).isZero();
  }

  private MessageReader newReader() {
    return new MessageReader(budget, new ClientDeadline(timer, error -> {}));
  }

  /** Hands the bytes over in pieces of any size, and takes each message as it becomes whole. */
  private void feed(ByteBuf stream, Consumer<FrontendMessage> taker) {
    try (MessageReader reader = newReader()) {
      while (stream.isReadable()) {
        int size = Math.min(stream.readableBytes(), 1 + random.nextInt(1 << random.nextInt(16)));
        ByteBuf piece = Unpooled.copiedBuffer(stream.readSlice(size));
        pieces.add(piece);
        reader.add(piece);
        MessageReader.Ahead unused = reader.ahead();
        for (FrontendMessage next = reader.next(); next != null; next = reader.next()) {
          taker.accept(next);
        }
      }
    }
  }

  private byte[] anyBody() {
    byte[] body = new byte[random.nextInt(1 << random.nextInt(18))];
    random.nextBytes(body);
    return body;
  }

  @Test
  void messagesAreTheSameHoweverTheyAreCut() {
    for (int round = 0; round < 100; round++) {
      List<ByteBuffer> sent = new ArrayList<>();
      ByteBuf stream = Unpooled.buffer();
      for (int i = 0; i < 10; i++) {
        byte[] body = anyBody();
        sent.add(ByteBuffer.wrap(body));
        stream.writeByte('d').writeInt(body.length + Integer.BYTES).writeBytes(body);
      }
      List<ByteBuffer> taken = new ArrayList<>();
      feed(stream, message -> taken.add(ByteBuffer.wrap(ByteBufUtil.getBytes(message.readRest()))));
      assertThat(taken).isEqualTo(sent);
    }
  }

  @Test
  void anyBytesGiveFieldsOrAnSqlState() {
    Set<SqlState> states = new HashSet<>();
    for (int round = 0; round < 3000; round++) {
      ByteBuf stream = Unpooled.buffer();
      for (int i = 0; i < 4; i++) {
        byte[] body = new byte[random.nextInt(24)];
        for (int j = 0; j < body.length; j++) {
          body[j] = (byte) (random.nextBoolean() ? 0 : random.nextInt());
        }
        int length =
            random.nextInt(8) == 0
                ? random.nextInt() >> random.nextInt(32)
                : body.length + Integer.BYTES;
        stream.writeByte("HCSB".charAt(random.nextInt(4))).writeInt(length).writeBytes(body);
      }
      try {
        feed(stream, message -> readFields(message, states));
      } catch (RingSqlException e) {
        assertThat(e.state()).isEqualTo(SqlState.PROTOCOL_VIOLATION);
      }
    }
    assertThat(states)
        .contains(SqlState.PROTOCOL_VIOLATION, SqlState.LIMIT_EXCEEDED, SqlState.INVALID_ENCODING);
  }

  private void readFields(FrontendMessage message, Set<SqlState> states) {
    try {
      while (message.remaining() > 0) {
        Object unused =
            switch (random.nextInt(4)) {
              case 0 -> message.readName();
              case 1 -> message.readValue();
              case 2 -> Formats.read(message);
              default -> StartupPacket.read(message);
            };
      }
    } catch (RingSqlException e) {
      states.add(e.state());
    }
  }

  @Test
  void aClaimedLengthReservesNothing() {
    try (MessageReader reader = newReader()) {
      pieces.add(Unpooled.buffer().writeByte('Q').writeInt(1 << 20));
      reader.add(pieces.get(0));
      assertThat(reader.next()).isNull();
      assertThat(budget.used()).isEqualTo(5);
    }
  }
}
