package io.ringsql.storage.ring.protocol;

import static io.ringsql.storage.ring.protocol.ProtocolTest.METADATA;
import static io.ringsql.storage.ring.protocol.ProtocolTest.READS;
import static io.ringsql.storage.ring.protocol.ProtocolTest.REQUESTS;
import static io.ringsql.storage.ring.protocol.ProtocolTest.RESPONSES;

import io.ringsql.storage.fuzz.DecoderContract;
import io.ringsql.storage.fuzz.Target;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import java.util.List;
import java.util.stream.Stream;

public final class MessageDecodersTest extends DecoderContract {
  @Override
  protected List<Target> targets() {

    ReadRequest filtered = READS.get(0).withKeyFilters(List.of(ProtocolTest.keyFilter(10)));
    return List.of(
        new Target(
            "request",
            MessageCodec::decodeRequest,
            REQUESTS.stream().map(MessageCodec::encode).toList()),
        new Target(
            "response",
            MessageCodec::decodeResponse,
            RESPONSES.stream().map(MessageCodec::encode).toList()),
        new Target(
            "read",
            bytes -> ReadCodec.decode(bytes, METADATA),
            Stream.concat(READS.stream(), Stream.of(filtered)).map(ReadCodec::encode).toList()),
        new Target(
            "mutations",
            bytes -> MutationCodec.decode(bytes, METADATA),
            List.of(ProtocolTest.mutationBytes())),
        new Target(
            "commit",
            bytes -> CommitCodec.decode(bytes, METADATA),
            List.of(CommitCodec.encode(ProtocolTest.COMMIT))),
        pageOf(1),
        pageOf(16));
  }

  private static Target pageOf(int count) {
    List<Selector> selectors = PageCodecTest.SELECTORS;
    return new Target(
        "page of " + count,
        bytes -> PageCodec.decode(bytes, count, selectors, true).row(0),
        List.of(PageCodec.encode(PageCodecTest.page(count), selectors, true)));
  }
}
