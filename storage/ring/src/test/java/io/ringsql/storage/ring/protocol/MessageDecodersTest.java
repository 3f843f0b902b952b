package io.ringsql.storage.ring.protocol;

import static io.ringsql.storage.ring.protocol.ProtocolTest.METADATA;
import static io.ringsql.storage.ring.protocol.ProtocolTest.MUTATIONS;
import static io.ringsql.storage.ring.protocol.ProtocolTest.READS;
import static io.ringsql.storage.ring.protocol.ProtocolTest.REQUESTS;
import static io.ringsql.storage.ring.protocol.ProtocolTest.RESPONSES;

import io.ringsql.storage.EveryType;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.fuzz.DecoderContract;
import io.ringsql.storage.fuzz.Target;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.Mutation;
import java.util.List;
import java.util.Map;

public final class MessageDecodersTest extends DecoderContract {
  @Override
  protected List<Target> targets() {
    Mutation put = MUTATIONS.get(0);
    ConditionalWrite conditional =
        new ConditionalWrite(put, List.of(1), Map.of(put.table().column("a"), "x"), 5);
    List<Selector> selectors =
        EveryType.table("ks").columns().stream().map(Selector::value).toList();
    Encoder row = new Encoder();
    RowCodec.write(row, selectors, EveryType.row());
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
            READS.stream().map(ReadCodec::encode).toList()),
        new Target(
            "mutations",
            bytes -> MutationCodec.decode(bytes, METADATA),
            List.of(ProtocolTest.mutationBytes())),
        new Target(
            "conditional",
            bytes -> ConditionalCodec.decode(bytes, METADATA),
            List.of(ConditionalCodec.encode(conditional))),
        new Target("rows", bytes -> RowCodec.read(bytes, selectors, 1), List.of(row.toArray())));
  }
}
