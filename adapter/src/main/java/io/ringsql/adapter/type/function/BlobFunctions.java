package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.BLOB;
import static io.ringsql.adapter.type.function.Type.INT;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.type.Bytes;
import java.util.function.Function;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.runtime.SqlFunctions;

/** Functions of bytes, and digests. */
final class BlobFunctions {
  private BlobFunctions() {}

  static void define(LibraryBuilder library) {
    library.add("OCTET_LENGTH LENGTH", BLOB, INT, Bytes::length);
    library.add("||", BLOB, BLOB, BLOB, BlobFunctions::concatenate);
    library.add(
        "SUBSTRING SUBSTR",
        BLOB,
        BIGINT,
        BLOB,
        (bytes, start) -> between(bytes, start, Long.MAX_VALUE));
    library.add(
        "SUBSTRING SUBSTR",
        BLOB,
        BIGINT,
        BIGINT,
        BLOB,
        (bytes, start, count) -> between(bytes, start, TextFunctions.end(start, count)));
    library.add(
        "POSITION",
        BLOB,
        BLOB,
        INT,
        (part, bytes) ->
            com.google.common.primitives.Bytes.indexOf(bytes.toArray(), part.toArray()) + 1);
    digest(library, "MD5", SqlFunctions::md5);
    digest(library, "SHA1", SqlFunctions::sha1);
    digest(library, "SHA256", SqlFunctions::sha256);
    digest(library, "SHA512", SqlFunctions::sha512);
  }

  private static void digest(
      LibraryBuilder library, String name, Function<ByteString, String> hexDigest) {
    library.add(name, TEXT, TEXT, text -> hexDigest.apply(new ByteString(text.getBytes(UTF_8))));
    library.add(name, BLOB, TEXT, bytes -> hexDigest.apply(new ByteString(bytes.toArray())));
  }

  private static Bytes concatenate(Bytes left, Bytes right) {
    TextFunctions.checkSize((long) left.length() + right.length());
    return Bytes.copyOf(com.google.common.primitives.Bytes.concat(left.toArray(), right.toArray()));
  }

  private static Bytes between(Bytes bytes, long start, long end) {
    int from = (int) Math.min(Math.max(start, 1) - 1, bytes.length());
    int to = (int) Math.min(Math.max(end, 1) - 1, bytes.length());
    return Bytes.copyOf(bytes.toArray(), from, Math.max(0, to - from));
  }
}
