package io.ringsql.storage.cassandra.cql;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement to prepare, and the bytes for each of its markers. */
public record Cql(String text, List<@Nullable ByteBuffer> values) {}
