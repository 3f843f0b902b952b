package io.ringsql.storage;

import java.time.Duration;

/** How a read or write is carried out, as opposed to what it asks for. */
public record RequestOptions(Consistency consistency, Duration timeout) {}
